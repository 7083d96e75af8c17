"""Run a repaired notebook, and judge its tests from outside its process."""

import hashlib
import marshal
from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any

from nbformat import NotebookNode, from_dict

from pcacourse.checking.following import traced
from pcacourse.checking.judging import judge
from pcacourse.checking.keys import Key
from pcacourse.checking.verdicts import Verdict
from pcacourse.notebooks.matching import grade_id, is_display_only, is_test
from pcacourse.notebooks.parsing import mapping, text
from pcacourse.notebooks.running.runner import Runner
from pcacourse.notebooks.running.steps import Reply, Step

COLLECT = "pcacourse.checking.collecting:collect"
EXPLAIN = "pcacourse.checking.locate.explaining:explain_in_notebook"
EXPLAINED = ("mistake", "located", "follows", "wrong")


_verdicts: dict[bytes, Verdict] = {}


def judge_once(key: Key, collected: Any) -> Verdict:
    """Judging is a pure function, and much of a class gives the very same answer."""
    digest = hashlib.sha256(marshal.dumps([vars(key), collected], 2)).digest()
    if digest not in _verdicts:
        _verdicts[digest] = judge(key, collected)
    return _verdicts[digest]


@dataclass(frozen=True)
class Outcome:
    score: float
    # A plain test cell has none, unless it has a hidden part or was stopped.
    verdict: Verdict | None = None
    stopped: str = ""


@dataclass(frozen=True)
class Test:
    """A test cell: a question of the checker's, or else the instructor's plain code."""

    cell: NotebookNode
    key: Key | None
    hidden_source: str | None

    @property
    def name(self) -> str:
        return self.cell.metadata.nbgrader.grade_id

    @property
    def points(self) -> float:
        return float(self.cell.metadata.nbgrader.points)

    def visible(self) -> "Test":
        return Test(self.cell, self.key and self.key.visible(), None)

    def secret(self) -> "Test | None":
        """The part that students do not see, if there is one."""
        if self.key is None:
            return self if self.hidden_source else None
        unseen = [case for case in self.key.cases if not case["visible"]]
        return replace(self, key=replace(self.key, cases=unseen)) if unseen else None

    def step(self) -> Step:
        if self.key:
            return Step(collector=COLLECT, request=self.key.request(), test=self.name)
        return Step(self.hidden_source or self.cell.source, test=self.name)

    def outcome(self, reply: Reply) -> Outcome:
        if reply.stopped:
            message = f"The test of this answer {reply.stopped}."
            return Outcome(0, Verdict(self.name, "wrong", message), reply.stopped)
        if self.key:
            verdict = judge_once(self.key, reply.collected)
            return Outcome(self.points * (verdict.status == "right"), verdict)
        score = self.plain_score(reply)
        if self.hidden_source and score < self.points:
            return Outcome(score, Verdict(self.name, "wrong", "A hidden test did not pass."))
        return Outcome(score)

    def plain_score(self, reply: Reply) -> float:
        """nbgrader's rule, except that a warning costs nothing."""
        from nbgrader.utils import determine_grade  # Slow to import, and seldom needed.

        if reply.failure:
            return 0
        results = [
            {"output_type": "execute_result", "data": {"text/plain": text(data.get("text/plain"))}}
            for output in map(mapping, reply.outputs)
            if output.get("output_type") == "execute_result"
            for data in [mapping(output.get("data"))]
        ]
        try:
            return determine_grade(from_dict({**self.cell, "outputs": results}))[0]
        except ValueError:  # The cell claims more than its points.
            return 0


def run_cells(
    cells: list[NotebookNode],
    keys: Mapping[str, Key],
    hidden_tests: Mapping[str, str],
    runner: Runner,
    explaining: bool = False,
) -> tuple[list[Reply], dict[str, Outcome]]:
    """A reply for each of the code `cells`, and an outcome for each test among them.

    Unseen inputs and hidden tests are sent only when every output has been taken, or a cell
    could keep them and print them into the feedback. `explaining` tries edits of wrong answers,
    and is only for a learner's own notebook.
    """
    names = [grade_id(cell) or "" for cell in cells]
    tests = {
        index: Test(cell, keys.get(name), hidden_tests.get(name))
        for index, (name, cell) in enumerate(zip(names, cells, strict=True))
        if is_test(cell)
    }
    steps = {i: Step("" if is_display_only(c) else c.source) for i, c in enumerate(cells)}
    steps |= {index: test.visible().step() for index, test in tests.items()}
    asked = {index: test.key for index, test in tests.items() if test.key}
    code = [step.source for step in steps.values()]
    secrets = {index: secret for index, test in tests.items() if (secret := test.secret())}

    replies = runner.run([*steps.values(), *(secret.step() for secret in secrets.values())])
    replies, last = replies[: len(steps)], replies[len(steps) :]
    outcomes = {index: test.visible().outcome(replies[index]) for index, test in tests.items()}
    # What fails only on unseen inputs is not yet known, and is no cause of a later answer's fault.
    seen = {names[i]: v for i in asked if (v := outcomes[i].verdict) and not replies[i].stopped}
    fuller = traced(seen, keys, {names[index]: code[:index] for index in asked})
    if explaining:
        stopped = {index for index, reply in enumerate(replies) if reply.stopped}
        tried = {name for name, verdict in fuller.items() if verdict.status != "not_attempted"}
        wrong = {index: names[index] for index in asked if names[index] in tried}
        fuller |= explained(
            ["" if i in stopped else one for i, one in enumerate(code)], wrong, runner
        )
    for index in asked:
        if names[index] in fuller:
            outcomes[index] = replace(outcomes[index], verdict=fuller[names[index]])
    doubtful = []
    for (index, secret), reply in zip(secrets.items(), last, strict=True):
        if outcomes[index].score and (outcome := secret.outcome(reply)).score < secret.points:
            outcomes[index] = outcome
            if not reply.stopped:
                doubtful.append(index)
    if doubtful:
        # A later cell may have changed an object that the answer uses. So run again, with no
        # output kept, and with those tests whole and in their own places.
        steps |= {i: test.step() for i, test in tests.items() if i in doubtful or not test.key}
        kept = [index for index in range(max(doubtful) + 1) if not replies[index].stopped]
        again = runner.run([replace(steps[index], shown=False) for index in kept])
        for index in doubtful:
            outcomes[index] = tests[index].outcome(again[kept.index(index)])
    return replies, {tests[index].name: outcome for index, outcome in outcomes.items()}


def explained(code: list[str], wrong: dict[int, str], runner: Runner) -> dict[str, Verdict]:
    """What `check` would say at each of these places. A run of its own, so it can cost no mark."""
    if not wrong:
        return {}
    steps = [Step(source, shown=False) for source in code[: max(wrong) + 1]]
    for index, name in wrong.items():
        steps[index] = Step(collector=EXPLAIN, request={"question": name, "cells": code[:index]})
    replies = runner.run(steps)
    said = {name: mapping(replies[index].collected) for index, name in wrong.items()}
    return {name: Verdict(**one) for name, one in said.items() if one.get("status") in EXPLAINED}
