"""`pca-course share` and `merge`: marking by assistants, each on a file of their own."""

import json
import re
from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from pcacourse.course import CourseError, require_empty
from pcacourse.files import write_whole
from pcacourse.grading.reports import history
from pcacourse.grading.reports.publishing import current_rows, printable, publish
from pcacourse.grading.review.giving import give
from pcacourse.grading.review.page import marking_page
from pcacourse.grading.review.rubrics import Given, Rubrics, open_rubrics
from pcacourse.grading.review.written import Written, for_the_page, written_questions
from pcacourse.grading.store.classroom import Classroom, check_is_class, digest_of, locked

MAX_BYTES = 50_000_000
REPLACED = "for answers that have since been replaced"


def share(root: Path, folder: Path, markers: Sequence[str], overlap: float) -> str:
    """Deal out the answers that are still to mark. `overlap` percent of them go to everyone."""
    check_is_class(root, or_empty=False)
    require_empty(folder)
    files = {marker: re.sub(r"[^\w-]+", "-", marker).strip("-") for marker in markers}
    if not all(files.values()) or len({name.casefold() for name in files.values()}) < len(markers):
        raise CourseError("Give each marker a name of their own, as in --markers Ann,Bo")
    classroom = Classroom(root)
    with open_rubrics(root) as rubrics:
        questions = written_questions(classroom, current_rows(classroom), rubrics)
    parts: dict[str, list[dict[str, Any]]] = {marker: [] for marker in markers}
    dealt = 0
    for question in questions:
        waiting = [key for key in question.answers if not question.given(key)]
        waiting = [key for key in waiting if key not in question.rubric.disputes]
        common = round(len(waiting) * overlap / 100)
        for turn, marker in enumerate(markers):
            own = waiting[common:][(turn - dealt) % len(markers) :: len(markers)]
            if keys := sorted(waiting[:common] + own):
                parts[marker].append(for_the_page(classroom, question, keys, named=False))
        dealt += len(waiting) - common
    if not any(parts.values()):
        raise CourseError("No answer is waiting for a marker.")
    lines = []
    for marker, part in parts.items():
        path = folder / f"marking-{files[marker]}.html"
        write_whole(
            path, marking_page({"class": id_of(rubrics), "marker": marker, "questions": part})
        )
        lines.append(f"{path}: {sum(len(question['answers']) for question in part)} answers")
    return "\n".join(
        [
            *lines,
            "Each opens in a browser, and holds the model answers but no names.",
            "A marker presses “Save my marks”, and sends you that file for pca-course merge.",
        ]
    )


def id_of(rubrics: Rubrics) -> str:
    return digest_of(rubrics.secret)[:12]


def merge(root: Path, paths: Sequence[Path]) -> str:
    """Every file is read before any mark is taken from one."""
    check_is_class(root, or_empty=False)
    said = []
    with locked(root) as classroom:
        with open_rubrics(root) as rubrics:
            files = [read_marks_file(path, rubrics) for path in paths]
        rows = current_rows(classroom)
        history.record_changes(classroom, rows)
        done = {(row.student, row.exercise) for row in rows if row.status == "done"}
        for path, (marker, marks) in zip(paths, files, strict=True):
            with open_rubrics(root) as rubrics:
                questions = written_questions(classroom, current_rows(classroom), rubrics)
                counts = Counter({REPLACED: 0})
                for question in questions:
                    counts += take(classroom, question, marks.pop(question.id, {}))
                counts[REPLACED] += sum(map(len, marks.values()))
            changes = history.record_changes(classroom, current_rows(classroom), marker)
            tally = ", ".join(f"{count} {what}" for what, count in counts.items() if count)
            said.append(f"{path.name}, from {marker}: {tally or 'no marks'}.")
            said += [printable(f"  - {c}") for c in changes if (c.student, c.exercise) in done]
        with open_rubrics(root) as rubrics:
            questions = written_questions(classroom, current_rows(classroom), rubrics)
        return "\n".join([*said, publish(classroom, disputes_in(questions))])


def read_marks_file(path: Path, rubrics: Rubrics) -> tuple[str, dict[str, dict[str, Given]]]:
    if path.stat().st_size > MAX_BYTES:
        raise CourseError(f"{path} is larger than {MAX_BYTES // 10**6} MB.")
    try:
        saved = json.loads(path.read_bytes())
        if saved["class"] != id_of(rubrics):
            raise CourseError(f"{path} is from another class. Nothing was merged.")
        marker = "".join(c for c in str(saved["marker"]) if c.isprintable())
        return marker, {
            name: {
                key: Given.read(sent, marker, len(rubrics.questions[name].lines))
                for key, sent in marks.items()
            }
            for name, marks in saved["marks"].items()
        }
    except (AttributeError, KeyError, TypeError, ValueError) as error:
        raise CourseError(
            f"{path} is not a marker's file. Ask for the .json file that “Save my marks” writes."
            " Nothing was merged."
        ) from error


def take(classroom: Classroom, question: Written, marks: dict[str, Given]) -> Counter[str]:
    """A marker may change their own mind. If two differ, the answer goes back to review."""
    rubric, counts = question.rubric, Counter[str]()
    judgements: dict[str, Given | None] = {}
    for key, given in marks.items():
        if key not in question.answers:
            counts[REPLACED] += 1
            continue
        merged = rubric.merged.setdefault(key, {})
        if given.at <= merged.get(given.by, -1):
            counts["merged before"] += 1
            continue
        merged[given.by] = given.at
        standing = question.given(key)
        others = [standing] if standing else rubric.disputes.get(key, [])
        views = [*(other for other in others if other.by != given.by), given]
        if len({rubric.score(view, question.points) for view in views}) > 1:
            rubric.disputes[key], judgements[key] = views, None
            counts["in dispute"] += 1
        else:
            comments = dict.fromkeys(view.comment for view in views if view.comment)
            first = views[0]
            judgements[key] = Given(
                first.ticks, first.points, "\n\n".join(comments), first.by, first.at
            )
            counts["taken"] += 1
    give(classroom, question, judgements)
    return counts


def disputes_in(questions: list[Written]) -> list[str]:
    return [
        f"Markers disagree on {question.id}, for {question.answers[key][0].student}: "
        + ", ".join(f"{v.by} {question.rubric.score(v, question.points):g}" for v in views)
        + ". Settle it in pca-course review."
        for question in questions
        for key, views in question.rubric.disputes.items()
        if key in question.answers and not question.given(key)
    ]
