"""Submissions as editors and students really leave them."""

import json
from copy import deepcopy
from itertools import permutations

import nbformat
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook, new_raw_cell
from nbgrader.utils import compute_checksum

from pcacourse.notebooks import parsing
from pcacourse.notebooks.matching import grade_id
from pcacourse.notebooks.parsing import Unreadable, parse_notebook
from pcacourse.notebooks.repair import effort, recognise, repair


def marked(cell, name, **flags):
    cell.id = name
    cell.metadata.nbgrader = {"grade_id": name, "schema_version": 3, **flags}
    return cell


def exercise(name):
    cells = [
        new_markdown_cell(f"<!-- pca-course exercise: {name} -->\n# About {name}"),
        marked(new_code_cell(f'import numpy as np\nX = load("{name}")'), "setup", locked=True),
        new_markdown_cell(f"Centre the {name}."),
        marked(
            new_code_cell("def centre(X):\n    # YOUR CODE HERE\n    raise NotImplementedError"),
            "centre_answer",
            solution=True,
        ),
        marked(new_code_cell('check("centre")'), "centre", grade=True, points=2),
        new_markdown_cell(f"Count the {name}."),
        marked(new_code_cell("# YOUR CODE HERE\nrows = ..."), "rows_answer", solution=True),
        marked(new_code_cell('check("rows")'), "rows", grade=True, points=1),
        new_markdown_cell(f"Explain the {name}."),
        marked(new_markdown_cell("YOUR ANSWER HERE"), "why", solution=True, grade=True, points=3),
        new_markdown_cell(f"That was {name}."),
    ]
    for number, cell in enumerate(cells):
        cell.id = grade_id(cell) or f"{name}-{number}"
    return new_notebook(cells=cells, metadata={"pcacourse": {"exercise": name}})


BLANK = exercise("pears")
RELEASED = {"pears": BLANK, "plums": exercise("plums")}
ANSWERS = {
    "centre_answer": "def centre(X):\n    return X - X.mean()",
    "rows_answer": "rows = len(X)",
    "why": "Because they are ripe.",
}
FRAME = ["setup", "centre_answer", "centre", "rows_answer", "rows", "why"]


def worked_notebook():
    notebook = deepcopy(BLANK)
    for cell in notebook.cells:
        cell.source = ANSWERS.get(cell.id, cell.source)
    return notebook


@pytest.fixture
def worked():
    return worked_notebook()


def saved(notebook):
    return parse_notebook(json.dumps(notebook).encode())


def mend(notebook):
    repaired = repair(saved(notebook), BLANK)
    nbformat.validate(repaired.notebook)
    return repaired


def frame(repaired):
    return {grade_id(cell): cell.source for cell in repaired.notebook.cells if grade_id(cell)}


def code(repaired):
    return [cell.source for cell in repaired.notebook.cells if cell.cell_type == "code"]


def strip(notebook):
    notebook.metadata = {}
    for cell in notebook.cells:
        cell.metadata = {}
        del cell["id"]
    return notebook


def test_a_clean_submission_is_unchanged(worked):
    repaired = mend(worked)
    assert (repaired.notebook.cells, repaired.notes) == (worked.cells, [])
    assert effort(repaired.notebook, BLANK) == 3
    assert effort(mend(BLANK).notebook, BLANK) == 0


def test_lost_metadata_is_restored_from_lines_and_positions(worked):
    expected = frame(mend(worked))
    worked.cells.insert(4, new_code_cell("centre(X)"))
    worked.cells[5].source = "check( 'centre' )"
    repaired = mend(strip(worked))
    assert list(frame(repaired).items()) == list(expected.items())
    assert "lost their metadata" in repaired.notes[0]


def test_a_written_answer_over_several_bare_cells_is_joined(worked):
    worked.cells.insert(10, new_markdown_cell("And sweet."))
    assert frame(mend(strip(worked)))["why"] == "Because they are ripe.\n\nAnd sweet."


def test_copied_answers_all_run_and_a_spare_blank_does_not(worked):
    second = deepcopy(worked.cells[6])
    second.source = "rows = 7"
    worked.cells[7:7] = [second, deepcopy(BLANK.cells[6])]
    repaired = mend(worked)
    assert code(repaired)[-3:] == ["rows = len(X)", "rows = 7", 'check("rows")']
    assert repaired.notes == ["Cells were copied or split: rows_answer."]


def test_the_last_copy_of_a_test_counts(worked):
    worked.cells.insert(2, deepcopy(worked.cells[7]))
    assert code(mend(worked)) == code(mend(worked_notebook()))


def test_a_lost_test_returns_after_the_students_own_cells(worked):
    worked.cells[7] = new_code_cell("rows += 1")
    repaired = mend(worked)
    assert code(repaired)[-2:] == ["rows += 1", 'check("rows")']
    assert repaired.notes == ["Missing cells were put back: rows."]


def test_answers_alone_get_their_whole_frame_back(worked):
    worked.cells = [cell for cell in worked.cells if cell.id in ANSWERS]
    assert code(mend(worked)) == code(mend(worked_notebook()))


def test_a_lost_answer_cell_does_not_undo_an_answer_given_elsewhere(worked):
    worked.cells[3].source += "\nrows = 5"
    del worked.cells[6]
    assert frame(mend(worked))["rows_answer"] == ""


def test_an_edited_given_cell_is_restored_after_the_students_version(worked):
    worked.cells[1].source = "import scipy"
    worked.cells[4].source = "pass"
    repaired = mend(worked)
    assert code(repaired)[:2] == ["import scipy", BLANK.cells[1].source]
    assert frame(repaired)["centre"] == 'check("centre")'


def test_a_given_cell_of_an_earlier_edition_is_not_called_edited(worked):
    setup = worked.cells[1]
    setup.source += "\nY = X"
    setup.metadata.nbgrader.checksum = compute_checksum(setup)
    assert (code(mend(worked))[:2], mend(worked).notes) == (
        [setup.source, code(mend(BLANK))[0]],
        [],
    )
    setup.source += "\nZ = Y"
    assert mend(worked).notes == [
        "Given cells differed from the course's, and are restored: setup."
    ]


def test_the_blank_of_an_earlier_edition_is_still_a_blank():
    earlier = deepcopy(BLANK)
    earlier.cells[1].source += "\nY = X"
    earlier.cells[1].metadata.nbgrader.checksum = compute_checksum(earlier.cells[1])
    earlier.cells[2].source = "An earlier wording."
    assert effort(mend(earlier).notebook, BLANK) == 0
    earlier.cells.append(new_code_cell("print(X)"))
    assert effort(mend(earlier).notebook, BLANK) == 1


@pytest.mark.parametrize("stripped", [False, True])
def test_any_one_moved_cell_is_put_back(stripped):
    expected = code(mend(worked_notebook()))
    for start, end in permutations(range(len(BLANK.cells)), 2):
        notebook = worked_notebook()
        notebook.cells.insert(end, notebook.cells.pop(start))
        as_moved = [cell.source for cell in notebook.cells if cell.cell_type == "code"]
        repaired = mend(strip(notebook) if stripped else notebook)
        assert code(repaired) == expected, (start, end)
        assert stripped or ("had been moved" in str(repaired.notes)) == (as_moved != expected)


def test_a_helper_stays_above_the_answer_that_slipped_below_its_check(worked):
    worked.cells[6:8] = [new_code_cell("n = 3"), worked.cells[7], worked.cells[6]]
    assert code(mend(worked))[-3:] == ["n = 3", "rows = len(X)", 'check("rows")']


@pytest.mark.parametrize("index", [9, 10])
@pytest.mark.parametrize("make", [new_markdown_cell, new_raw_cell, new_code_cell])
def test_a_written_answer_beside_its_placeholder_is_the_answer(make, index):
    notebook = deepcopy(BLANK)
    notebook.cells.insert(index, make("They are ripe."))
    assert "They are ripe." in frame(mend(notebook))["why"]
    assert "typed outside their cells" in mend(notebook).notes[0]


def test_a_written_answer_may_be_under_its_question_but_is_not_a_hint():
    notebook = deepcopy(BLANK)
    notebook.cells.insert(10, new_code_cell("from pcacourse import solution; solution('why')"))
    assert mend(notebook).notes == []
    notebook.cells[8].source += " They are ripe."
    assert frame(mend(notebook))["why"] == "They are ripe."


def test_a_cell_that_only_displays_is_not_missed(worked):
    released = deepcopy(BLANK)
    released.cells.insert(2, marked(new_code_cell("draw(X)"), "picture", locked=True))
    released.cells[2].metadata.tags = ["display-only"]
    assert repair(saved(worked), released) == mend(worked)


def test_tags_points_and_types_are_the_released_ones(worked):
    worked.cells[4].metadata.tags = ["skip-execution"]
    worked.cells[7].metadata.nbgrader["points"] = 99
    worked.cells[9].cell_type = "code"
    repaired = mend(worked)
    assert repaired.notebook.cells == worked_notebook().cells
    assert len(repaired.notes) == 2


@settings(derandomize=True, deadline=None, max_examples=40)
@given(st.lists(st.integers(0, 10), max_size=16), st.booleans())
def test_any_shuffle_gives_each_cell_once_and_loses_no_answer(picks, stripped):
    notebook = worked_notebook()
    notebook.cells = [deepcopy(notebook.cells[i]) for i in picks]
    given_answers = {cell.source for cell in notebook.cells if cell.id in ANSWERS}
    cells = mend(strip(notebook) if stripped else notebook).notebook.cells
    assert sorted(filter(None, map(grade_id, cells))) == sorted(FRAME)
    assert all(any(answer in cell.source for cell in cells) for answer in given_answers)


def test_an_exercise_is_known_by_its_contents(worked):
    worked.metadata.pcacourse.exercise = "plums"
    assert recognise(saved(worked), RELEASED) == "pears"
    assert recognise(saved(strip(worked)), RELEASED) == "pears"
    other = new_notebook(cells=[new_code_cell("import numpy as np")])
    assert recognise(other, RELEASED) is None
    other.metadata.pcacourse = {"exercise": "plums"}
    assert recognise(other, RELEASED) == "plums"


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_encodings_and_line_ends_do_not_matter(worked, encoding):
    worked.cells[9].source = "Crème\nbrûlée"
    text = nbformat.writes(worked).replace("\n", "\r\n").replace("\\n", "\\r\\n")
    assert parse_notebook(text.encode(encoding)).cells == worked.cells


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b" \n", "is empty"),
        (nbformat.writes(BLANK).encode()[:900], "cut short"),
        (b'{"cells": [,], "metadata": {}}', "damaged at line 1"),
        (b'{"cells": [],}', "damaged at line 1"),
        (b"{\n<<<<<<< HEAD\n", "merge conflict"),
        (b"<!DOCTYPE html>", "web page"),
        (b"%PDF-1.7\xff\xfe", "PDF"),
        (b"import numpy", "not a notebook"),
        (b"[1, 2]", "no list of cells"),
        (b'{"a":' * 100_000, "damaged"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_an_unreadable_file_says_why(data, cause):
    with pytest.raises(Unreadable, match=cause):
        parse_notebook(data)


def test_a_huge_file_is_refused_unread(tmp_path):
    with (tmp_path / "huge.ipynb").open("wb") as file:
        file.truncate(parsing.MAX_BYTES + 1)
    with pytest.raises(Unreadable, match="larger than 100 MB"):
        parsing.read_notebook(tmp_path / "huge.ipynb")


def test_malformed_cells_are_made_valid():
    cells = [
        {},
        {"cell_type": "code", "source": ["a", 1, "\ud83d"], "id": "no good", "metadata": 3},
        {"cell_type": "markdown", "attachments": {"a": 1}, "metadata": {"nbgrader": [], "tags": 4}},
    ]
    assert "a?" in code(mend({"cells": cells, "metadata": {"kernelspec": 5}}))
