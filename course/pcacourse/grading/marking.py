"""Mark one submission. All that `mark` needs is in its job, so it runs on any machine."""

import json
from dataclasses import asdict, dataclass
from typing import Any

from nbformat import NotebookNode

from pcacourse.checking.keys import Key
from pcacourse.checking.outcomes import Outcome
from pcacourse.checking.verdicts import Verdict
from pcacourse.checking.whole_notebook import mark_notebook
from pcacourse.grading.exercise import Exercise
from pcacourse.grading.given_cells import shown_once
from pcacourse.grading.reports.sanitising import error, safe_outputs, safe_prose
from pcacourse.grading.sandbox.launcher import shared_launcher
from pcacourse.grading.store.classroom import Record, digest_of
from pcacourse.notebooks import markup
from pcacourse.notebooks.matching import grade_id, is_answer, is_marked, is_test
from pcacourse.notebooks.parsing import parse_notebook, text
from pcacourse.notebooks.running.allowances import TimeLimits
from pcacourse.notebooks.running.runner import Runner
from pcacourse.notebooks.running.steps import Reply


@dataclass(frozen=True)
class Job:
    notebook: bytes
    exercise: Exercise
    keys: dict[str, Key]
    time_limits: TimeLimits
    hidden: tuple[str, ...] | None  # As for a `Launcher`.
    typed_id: str | None = None  # This and the next are as for a `Record`.
    own_results: str = ""

    def runner(self) -> Runner:
        return Runner(shared_launcher(self.hidden).fork, self.exercise.files, self.time_limits)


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
    shared = shown_once(exercise, job.runner())
    marked = mark_notebook(
        parse_notebook(job.notebook), exercise.released, job.keys, exercise.hidden_tests, job.runner
    )
    notebook, outcomes, unanswered = marked.notebook, marked.outcomes, marked.unanswered
    as_repaired = json.dumps(notebook)
    for count, (cell, reply) in enumerate(marked.ran, start=1):
        name = grade_id(cell) or ""
        cell.execution_count = count
        cell.outputs = outputs_of(shared.get(name, reply), outcomes.get(name), count)

    answers = {grade_id(cell) or "": cell for cell in notebook.cells if is_answer(cell)}
    judged = exercise.answer_cells()
    scores: dict[str, float | None] = {name: 0 if name in unanswered else None for name in judged}
    scores |= {name: outcome.score for name, outcome in outcomes.items()}
    drawn_by = [job.typed_id] if job.typed_id else []  # With other rows, it is another answer.
    record = Record(
        digest=digest_of(job.notebook),
        fingerprint=exercise.fingerprint,
        notes=marked.notes,
        verdicts={name: asdict(o.verdict) for name, o in outcomes.items() if o.verdict},
        answers={
            name: digest_of(
                [(answers[a].source, answers[a].get("attachments")) for a in cells], *drawn_by
            )[:16]
            for name, cells in judged.items()
        },
        timed_out_at=job.time_limits.cell if marked.ran_out_of_time else None,
        typed_id=job.typed_id,
        own_results=job.own_results,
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
