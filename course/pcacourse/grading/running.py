"""Run a repaired notebook, and judge its tests from outside its process."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any

import nbformat
from nbformat import NotebookNode
from nbgrader.utils import determine_grade

from pcacourse.checking.judging import judge
from pcacourse.checking.keys import Key
from pcacourse.checking.matching import grade_id, is_test
from pcacourse.checking.verdicts import Verdict
from pcacourse.grading.sandbox import Reply, Sandbox, Step
from pcacourse.grading.sanitising import safe_outputs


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

    @property
    def has_secret(self) -> bool:
        return self.key.visible() != self.key if self.key else self.hidden_source is not None

    def step(self, *, secret: bool) -> Step:
        if self.key:
            return Step(
                request=(self.key if secret else self.key.visible()).request(), test=self.name
            )
        source = self.hidden_source if secret and self.hidden_source else self.cell.source
        return Step(source, test=self.name, shown=not secret)

    def outcome(self, reply: Reply, *, secret: bool) -> Outcome:
        if reply.stopped:
            message = f"The test of this answer {reply.stopped}."
            return Outcome(0, Verdict(self.name, "wrong", message), reply.stopped)
        if self.key:
            verdict = judge(self.key if secret else self.key.visible(), reply.collected)
            return Outcome(self.points * verdict.right, verdict)
        score = self.plain_score(safe_outputs(reply.outputs, 0))
        if secret and score < self.points:
            return Outcome(score, Verdict(self.name, "wrong", "A hidden test did not pass."))
        return Outcome(score)

    def plain_score(self, outputs: list[dict[str, Any]]) -> float:
        """nbgrader's rule, except that a warning costs nothing."""
        kept = [output for output in outputs if output["output_type"] != "stream"]
        try:
            return determine_grade(nbformat.from_dict({**self.cell, "outputs": kept}))[0]
        except ValueError:  # The cell claims more than its points.
            return 0


def run_notebook(
    cells: list[NotebookNode],
    keys: Mapping[str, Key],
    hidden_tests: Mapping[str, str],
    sandbox: Sandbox,
) -> tuple[list[Reply], dict[str, Outcome]]:
    """A reply for each of the code `cells`, and an outcome for each test among them.

    Unseen inputs and hidden tests are sent only when every output has been taken, or a cell
    could keep them and print them into the feedback.
    """
    tests = {
        index: Test(cell, keys.get(name), hidden_tests.get(name))
        for index, cell in enumerate(cells)
        if is_test(cell) and (name := grade_id(cell))
    }
    steps = [
        tests[index].step(secret=False) if index in tests else Step(cell.source)
        for index, cell in enumerate(cells)
    ]
    secrets = {i: test.step(secret=True) for i, test in tests.items() if test.has_secret}
    replies = sandbox.run([*steps, *secrets.values()])
    outcomes = {i: test.outcome(replies[i], secret=False) for i, test in tests.items()}
    doubtful = []
    for index, reply in zip(secrets, replies[len(steps) :], strict=True):
        if outcomes[index].score > 0:
            outcomes[index] = outcome = tests[index].outcome(reply, secret=True)
            if outcome.score < tests[index].points and not reply.stopped:
                doubtful.append(index)
    if doubtful:
        # A later cell may have changed an object that the answer uses. So run again, unseen,
        # with those tests in their own places.
        kept = [i for i in range(max(doubtful) + 1) if not replies[i].stopped]
        whole = {i: step for i, step in secrets.items() if i in doubtful or not step.request}
        again = sandbox.run([replace(whole.get(i, steps[i]), shown=False) for i in kept])
        for index, reply in zip(kept, again, strict=True):
            if index in doubtful:
                outcomes[index] = tests[index].outcome(reply, secret=True)
    return replies[: len(steps)], {tests[i].name: outcome for i, outcome in outcomes.items()}
