"""A lesson's tasks, questions and minutes, read without running it."""

import math
from collections import Counter

import pytest

from pcacourse.authoring.building import stale_files
from pcacourse.checking.keys import read_visible
from pcacourse.course import CONTENTS, Course
from pcalib.widgets import quick_question
from tools import minutes
from tools.lesson_parts import BREAK, is_prediction, is_quick_question, required, tasks_in
from tools.refresh import LESSONS, ROOT, read

COURSE = Course(ROOT)
ENTRIES = COURSE.entries()
TEACHING = [entry for entry in ENTRIES if ROOT / entry.path in LESSONS]


def each(entries):
    return pytest.mark.parametrize("entry", entries, ids=lambda entry: entry.name)


def cells_of(entry):
    return read(ROOT / entry.path).cells


def questions_in(cells):
    asked = filter(is_quick_question, cells)
    return [eval(cell.source, {"quick_question": quick_question}) for cell in asked]


@each([entry for entry in ENTRIES if entry.kind == "lesson"])
def test_a_lesson_links_back_to_the_contents(entry):
    assert f"](../{CONTENTS})" in cells_of(entry)[0].source


@each([entry for entry in TEACHING if entry.number != "13"])
def test_a_lesson_has_tasks_with_hints_and_named_mistakes(entry):
    cells = cells_of(entry)
    keys = read_visible(COURSE.task_keys(entry.name)).keys
    assert len(tasks_in(required(cells))) >= 3
    assert any(map(is_prediction, cells))
    assert [task.name for task in tasks_in(cells)] == list(keys)
    assert any(f'check, hint = tasks("{entry.name}")' in cell.source for cell in cells)
    assert stale_files(ROOT, [entry.name]) == [], f"run pca-course build {entry.name}"

    names = [listed.name for listed in COURSE.syllabus]
    for task in tasks_in(cells):
        key = keys[task.name]
        assert 2 <= len(set(key.hints)) <= 3, task.name
        assert key.mistakes, task.name
        taught = {mistake["lesson"] for mistake in key.mistakes.values()}
        assert taught <= {None, *names[: names.index(entry.name) + 1]}, "it names a later lesson"
        assert "raises-exception" in task.blank.metadata.tags, "an error would stop Run All"
        assert task.answer, f"{task.name} has no answer in a box"
        assert task.check.outputs[0].data["text/plain"].startswith("○"), "it was stored filled in"


@each(TEACHING)
def test_from_lesson_02_two_recall_questions_come_first(entry):
    cells = cells_of(entry)
    recalled = 2 if int(entry.number or 0) >= 2 else 0
    questions = questions_in(cells)
    after_setup = [cell for cell in cells if cell.cell_type == "code"][1 : 1 + recalled]
    assert [question.recall for question in questions_in(after_setup)] == [True] * recalled
    assert sum(question.recall for question in questions) == recalled
    assert len(questions) - recalled >= 3


def by_chance(questions):
    return sum(1 / len(question.options) for question in questions)


def right_by_length(questions, pick):
    """The score of a reader who always takes the longest, or shortest, and tosses up on a tie."""
    score = 0
    for question in questions:
        lengths = [len(option) for option in question.options]
        if lengths[ord(question.right) - ord("A")] == pick(lengths):
            score += 1 / lengths.count(pick(lengths))
    return round(score, 6)


@each(TEACHING)
def test_neither_length_nor_place_gives_an_answer_away(entry):
    questions = questions_in(cells_of(entry))
    chance = round(by_chance(questions), 6)
    assert right_by_length(questions, max) <= chance, "the longest is right too often"
    assert right_by_length(questions, min) <= math.ceil(chance), "the shortest is right too often"
    places = Counter(question.right for question in questions)
    assert max(places.values()) <= math.ceil(chance), places


def test_across_the_course_no_guess_beats_chance():
    questions = questions_in(cell for entry in TEACHING for cell in cells_of(entry))
    assert right_by_length(questions, max) <= by_chance(questions) + 1e-6
    for letter, times in Counter(question.right for question in questions).items():
        chances = [1 / len(q.options) for q in questions if len(q.options) > ord(letter) - ord("A")]
        spread = math.sqrt(sum(chance * (1 - chance) for chance in chances))
        assert times <= sum(chances) + 2 * spread, f"{letter} is right too often"


@each(ENTRIES)
def test_the_minutes_are_those_of_the_method(entry):
    cells = cells_of(entry)
    mend = f"run python -m tools.minutes {entry.name} --write"
    assert abs(entry.minutes - minutes.minutes(cells)) <= minutes.STEP, mend
    assert entry.minutes % minutes.STEP == 0, mend
    assert minutes.STATED.findall(cells[0].source) == [str(entry.minutes)], mend


@each(TEACHING)
def test_a_lesson_fits_in_90_minutes_with_a_break_past_60(entry):
    assert entry.minutes <= 90
    if entry.minutes > 60:
        cells = required(cells_of(entry))
        breaks = [place for place, cell in enumerate(cells) if BREAK in cell.source]
        assert breaks, f"mark one with {BREAK}"
        for start, end in zip([0, *breaks], [*breaks, None], strict=True):
            assert minutes.rounded(minutes.minutes(cells[start:end])) <= 60


def test_only_an_elective_needs_an_elective():
    electives = {entry.name for entry in COURSE.syllabus if entry.elective}
    assert {"10_few_variables", "11_survey_weights"} <= electives
    for entry in COURSE.syllabus:
        assert entry.elective or electives.isdisjoint(entry.prerequisites), entry.name
