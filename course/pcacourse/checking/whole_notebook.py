"""Mark a whole notebook. `check NOTEBOOK`, the progress table and `grade` all come through here."""

from collections import defaultdict
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace

from nbformat import NotebookNode

from pcacourse.checking.keys import Key
from pcacourse.checking.outcomes import Outcome, run_cells
from pcacourse.checking.verdicts import Verdict
from pcacourse.notebooks.matching import grade_id, is_answer, is_test, is_worked, judged_answers
from pcacourse.notebooks.repair import repair, some
from pcacourse.notebooks.running import allowances
from pcacourse.notebooks.running.runner import Runner
from pcacourse.notebooks.running.steps import Reply

OUTSIDE = (
    "Used a file, a program or an address that marking cannot reach; the course's tables come"
    " from load"
)
# Errors that a notebook may meet only when it is marked, and not in its author's Jupyter.
CAUSES = {
    "EOFError": "Called input(), which gets no reply",
    "SystemExit": "Called exit(), which ended only that cell",
    "MemoryError": f"Needed more than {allowances.MEMORY // allowances.MB} MB of memory",
    "ModuleNotFoundError": "Imported a module that is not installed here",
    "FileNotFoundError": OUTSIDE,
    "PermissionError": OUTSIDE,
    "URLError": OUTSIDE,
}


@dataclass(frozen=True)
class MarkedNotebook:
    notebook: NotebookNode  # as it was repaired and run
    ran: list[tuple[NotebookNode, Reply]]  # each code cell
    outcomes: dict[str, Outcome]
    unanswered: list[str]
    notes: list[str]
    ran_out_of_time: bool

    @property
    def score(self) -> float:
        return sum(outcome.score for outcome in self.outcomes.values())

    @property
    def troubled(self) -> bool:
        return self.ran_out_of_time or bool(troubles(self.ran, self.outcomes))


def mark_notebook(
    notebook: NotebookNode,
    released: NotebookNode,
    keys: Mapping[str, Key],
    hidden_tests: Mapping[str, str],
    new_runner: Callable[[], Runner],
    explaining: bool = False,
) -> MarkedNotebook:
    """Cells may have been moved by accident or on purpose, so the better order counts."""

    def mark(cells: NotebookNode, notes: list[str]) -> MarkedNotebook:
        runner = new_runner()
        code = [cell for cell in cells.cells if cell.cell_type == "code"]
        replies, outcomes = run_cells(code, keys, hidden_tests, runner, explaining)
        ran, blank = list(zip(code, replies, strict=True)), unanswered(cells, released)
        notes = notes + troubles(ran, outcomes)
        worked = {grade_id(cell): reply for cell, reply in ran if grade_id(cell) not in blank}
        for name, answers in judged_answers(released).items():
            for reply in (worked[answer] for answer in answers if answer in worked):
                if name in outcomes:
                    outcomes[name] = blame_cell(outcomes[name], reply)
        return MarkedNotebook(cells, ran, outcomes, blank, notes, runner.ran_out_of_time)

    repaired = repair(notebook, released)
    marked = mark(repaired.notebook, repaired.notes)
    possible = sum(cell.metadata.nbgrader.points for cell in released.cells if is_test(cell))
    if repaired.unsorted is None or marked.score == possible:
        return marked
    other = mark(repaired.unsorted.notebook, repaired.unsorted.notes)
    best = max(marked, other, key=lambda one: one.score)
    return replace(best, ran_out_of_time=marked.ran_out_of_time or other.ran_out_of_time)


def unanswered(notebook: NotebookNode, released: NotebookNode) -> list[str]:
    blanks = {grade_id(cell): cell for cell in released.cells if is_answer(cell)}
    answers = {grade_id(cell) or "": cell for cell in notebook.cells if is_answer(cell)}
    return [name for name, cell in answers.items() if not is_worked(cell, blanks[name])]


def blame_cell(outcome: Outcome, reply: Reply) -> Outcome:
    """An answer that was written, and whose cell did not finish, has been attempted."""
    verdict, failure = outcome.verdict, reply.failure
    if verdict and verdict.follows and failure:
        return replace(outcome, verdict=replace(verdict, detail=failure.trace))
    if not verdict or verdict.status != "not_attempted" or not (failure or reply.stopped):
        return outcome
    what = f"it {reply.stopped}" if reply.stopped else "mend its error, and run it again"
    message = f"Its answer cell failed: {what}."
    detail = failure.trace if failure else ""
    return replace(outcome, verdict=Verdict(verdict.question, "wrong", message, detail=detail))


def troubles(ran: list[tuple[NotebookNode, Reply]], outcomes: Mapping[str, Outcome]) -> list[str]:
    places = defaultdict(list)
    for count, (cell, reply) in enumerate(ran, start=1):
        outcome = outcomes.get(grade_id(cell) or "")
        errors = [reply.failure.name] if reply.failure else []
        if outcome and outcome.verdict:
            errors = [name for name in CAUSES if name in outcome.verdict.detail]
        found = [CAUSES[name] for name in errors if name in CAUSES]
        if stopped := (outcome.stopped if outcome else reply.stopped):
            found.append(f"Stopped, because it {stopped}")
        if reply.cut:
            found.append("Output was cut short")
        for trouble in dict.fromkeys(found):
            places[trouble].append(grade_id(cell) or f"cell [{count}]")
    return [f"{trouble}: {some(cells)}." for trouble, cells in places.items()]
