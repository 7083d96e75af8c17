"""Mark one submission. All that `mark` needs is in its job, so it runs on any machine."""

import json
from collections import defaultdict
from dataclasses import asdict, dataclass
from typing import Any

from nbformat import NotebookNode

from pcacourse.checking.keys import Key
from pcacourse.checking.verdicts import Verdict
from pcacourse.grading.exercise import Exercise, is_marked
from pcacourse.grading.given_cells import shown_once
from pcacourse.grading.outcomes import Outcome, run_notebook
from pcacourse.grading.reports import markup
from pcacourse.grading.reports.sanitising import error, safe_outputs, safe_prose
from pcacourse.grading.sandbox import allowances
from pcacourse.grading.sandbox.allowances import MB, TimeLimits
from pcacourse.grading.sandbox.launcher import shared_launcher
from pcacourse.grading.sandbox.process import Reply, Sandbox
from pcacourse.grading.store.classroom import Record, digest_of
from pcacourse.notebooks.matching import grade_id, is_answer, is_test
from pcacourse.notebooks.parsing import parse_notebook, text
from pcacourse.notebooks.repair import is_worked, repair, some

OUTSIDE = "Used a file or an address that marking cannot reach; the course's tables come from load"
# Errors that a notebook may meet only here, and not on its author's computer.
CAUSES = {
    "EOFError": "Called input(), which gets no reply",
    "SystemExit": "Called exit(), which ended only that cell",
    "MemoryError": f"Needed more than {allowances.MEMORY // MB} MB of memory",
    "ModuleNotFoundError": "Imported a module that is not installed here",
    "FileNotFoundError": OUTSIDE,
    "PermissionError": OUTSIDE,
    "URLError": OUTSIDE,
}


@dataclass(frozen=True)
class Job:
    notebook: bytes
    exercise: Exercise
    keys: dict[str, Key]
    time_limits: TimeLimits
    hidden: tuple[str, ...] | None  # As for a `Launcher`.

    def sandbox(self) -> Sandbox:
        return Sandbox(shared_launcher(self.hidden), self.exercise.files, self.time_limits)


@dataclass(frozen=True)
class Result:
    record: Record
    scores: dict[str, float | None]  # None: a person must mark it.
    unanswered: list[str]
    repaired: str
    autograded: str
    page_cells: list[dict[str, Any]]


def mark(job: Job) -> Result:
    exercise = job.exercise
    repaired = repair(parse_notebook(job.notebook), exercise.released)
    notebook = repaired.notebook
    as_repaired = json.dumps(notebook)
    code = [cell for cell in notebook.cells if cell.cell_type == "code"]
    sandbox = job.sandbox()
    shared = shown_once(exercise, job.sandbox())
    replies, outcomes = run_notebook(code, job.keys, exercise.hidden_tests, sandbox)
    replies = [shared.get(grade_id(c), reply) for c, reply in zip(code, replies, strict=True)]

    troubles = defaultdict(list)
    for count, (cell, reply) in enumerate(zip(code, replies, strict=True), start=1):
        outcome = outcomes.get(grade_id(cell) or "")
        cell.execution_count, cell.outputs = count, outputs_of(reply, outcome, count)
        for trouble in troubles_of(cell, reply, outcome):
            troubles[trouble].append(grade_id(cell) or f"cell [{count}]")

    blanks = {grade_id(cell): cell for cell in exercise.released.cells if is_answer(cell)}
    answers = {grade_id(cell) or "": cell for cell in notebook.cells if is_answer(cell)}
    unanswered = [name for name, cell in answers.items() if not is_worked(cell, blanks[name])]
    judged = exercise.answer_cells()
    scores: dict[str, float | None] = {name: 0 if name in unanswered else None for name in judged}
    scores |= {name: outcome.score for name, outcome in outcomes.items()}
    record = Record(
        digest=digest_of(job.notebook),
        fingerprint=exercise.fingerprint,
        notes=repaired.notes + [f"{what}: {some(where)}." for what, where in troubles.items()],
        verdicts={name: asdict(o.verdict) for name, o in outcomes.items() if o.verdict},
        answers={
            name: digest_of([(answers[a].source, answers[a].get("attachments")) for a in cells])[
                :16
            ]
            for name, cells in judged.items()
        },
        timed_out_at=job.time_limits.cell if sandbox.ran_out_of_time else None,
    )
    given = {cell.source for cell in exercise.released.cells if cell.cell_type == "markdown"}
    page_cells = [page_cell(cell, given, record) for cell in notebook.cells]
    for cell in notebook.cells:
        if cell.cell_type != "code" and cell.source not in given:
            cell.source, cell.cell_type = safe_prose(cell), "markdown"
        cell.pop("attachments", None)
    return Result(record, scores, unanswered, as_repaired, json.dumps(notebook), page_cells)


def outputs_of(reply: Reply, outcome: Outcome | None, count: int) -> list[dict[str, Any]]:
    if outcome and (verdict := outcome.verdict):
        if verdict.right:
            return [{"output_type": "stream", "name": "stdout", "text": text(verdict.text())}]
        return [error("NotRight", text(verdict.text()))]
    if reply.stopped:
        return [error("Stopped", f"This cell {reply.stopped}. The rest were run without it.")]
    outputs = safe_outputs(reply.outputs, count)
    if reply.cut:
        outputs.append({"output_type": "stream", "name": "stdout", "text": "[Output cut short]"})
    return outputs


def troubles_of(cell: NotebookNode, reply: Reply, outcome: Outcome | None) -> list[str]:
    errors = [output["ename"] for output in cell.outputs if output["output_type"] == "error"]
    if outcome and outcome.verdict:
        errors += [name for name in CAUSES if name in outcome.verdict.detail]
    troubles = [CAUSES[name] for name in errors if name in CAUSES]
    if stopped := (outcome.stopped if outcome else reply.stopped):
        troubles.append(f"Stopped, because it {stopped}")
    if reply.cut:
        troubles.append("Output was cut short")
    return list(dict.fromkeys(troubles))


def page_cell(cell: NotebookNode, given: set[str], record: Record) -> dict[str, Any]:
    """A cell as the feedback page shows it."""
    name = grade_id(cell)
    if name in record.verdicts:
        html = Verdict(**record.verdicts[name]).html(lessons=None)
    elif cell.cell_type == "code":
        source = markup.code(cell.source) if cell.source.strip() else ""
        html = source + "".join(map(markup.output, cell.outputs))
    elif cell.cell_type == "raw":
        html = markup.preformatted(cell.source)
    elif cell.source in given:
        html = markup.course_markdown(cell.source)
    else:
        html = markup.markdown(cell.source, cell.get("attachments"))
    kind = "answer" if is_answer(cell) else "test" if is_test(cell) else cell.cell_type
    count = cell.get("execution_count")
    return {"name": name, "kind": kind, "marked": is_marked(cell), "count": count, "html": html}
