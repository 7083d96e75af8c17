"""What goes on which slide, in the course's lessons and in an instructor's own."""

import re
from html import escape

import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell, new_output

from pcacourse.authoring.bank.asked import asked_in, read_lesson
from pcacourse.authoring.slides.decks import lay_out
from pcacourse.authoring.slides.prose import blocks_in, find_quote, length, sentences
from pcacourse.authoring.slides.slide import inline
from pcacourse.authoring.slides.storyboard import Storyboard
from pcacourse.course import installed_course
from tools.lesson_parts import is_prediction

COURSE = installed_course()
LESSONS = [entry for entry in COURSE.entries("lesson") if entry.name != "concept_test"]
WALL = 82  # words in view at once, a poll's options among them
each_lesson = pytest.mark.parametrize("entry", LESSONS, ids=lambda entry: entry.name)


def words_in_view(slide):
    listed = slide.exhibit.html if slide.kind in ("list", "table") else ""
    return length(f"{slide.lead} {listed}") + max(map(length, slide.views), default=0)


def everything(board):
    return [*board.slides, *board.spare]


def slides_of(tmp_path, *cells):
    board = Storyboard("Mine", tmp_path)
    board.read([new_markdown_cell(cell) if isinstance(cell, str) else cell for cell in cells])
    return board


def prints(source, text, **cues):
    output = new_output("stream", name="stdout", text=text)
    return new_code_cell(source, outputs=[output], metadata={"slides": cues})


def predicts(**cues):
    return new_code_cell('predict("How many?", ["One", "Two"])', metadata={"slides": cues})


@each_lesson
@pytest.mark.parametrize("cued", [True, False], ids=["as it is", "without cues"])
def test_no_slide_is_a_wall_and_no_prose_is_lost(entry, cued):
    notebook = read_lesson(COURSE.root / entry.path)
    for cell in [] if cued else notebook.cells:
        cell.metadata.pop("slides", None)
    slides = everything(lay_out(entry, notebook, COURSE))

    assert [slide.lead for slide in slides if words_in_view(slide) > WALL] == []
    assert all(
        slide.lead or slide.exhibit for slide in slides if slide.kind not in ("title", "pause")
    )
    notes = {note for slide in slides for note in slide.notes}
    prose = [b for c in notebook.cells if c.cell_type == "markdown" for b in blocks_in(c.source)]
    assert [b.text for b in prose if b.kind != "heading" and b.text not in notes] == []


@each_lesson
def test_every_cue_is_followed_and_every_question_is_asked(entry):
    notebook = read_lesson(COURSE.root / entry.path)
    board = lay_out(entry, notebook, COURSE)
    assert board.faults == []

    kinds = [slide.kind for slide in everything(board)]
    answers = [view for slide in everything(board) for view in slide.views if "verdict" in view]
    assert kinds.count("poll") == len(asked_in(COURSE.root / entry.path))
    assert kinds.count("prediction") == len(answers) == sum(map(is_prediction, notebook.cells))
    assert "Recap" in [slide.heading for slide in board.slides[-2:]]


def test_a_lesson_with_no_cues_gets_its_definitions_formulae_and_short_code(tmp_path):
    board = slides_of(
        tmp_path,
        "# Mine\n\nPears vary. **By how much?**",
        "## Spread\n\nSome chatter. The **range** of a column is its top less its bottom. So\n\n"
        "$$r = b - a,$$\n\nwhere $b$ is the top. More chatter. Here is the range of ours.",
        predicts(),
        prints("print(max(x) - min(x))", "2\n"),
        "The range is two, as the pears run from one up to three. An aside.",
        "## Optional: more\n\nNothing here is in bold. Nor here.",
        "## Recap\n\n- One.\n- Two.",
    )
    _, opening, points, prediction, shown, recap = board.slides
    assert opening.lead == 'Pears vary. <strong class="question">By how much?</strong>'
    assert "**range**" in points.lead and "$$r = b - a,$$\n\nwhere $b$ is the top." in points.lead
    assert "chatter" not in points.lead and "chatter" in "".join(points.notes)
    assert "Here is the range" in prediction.lead and "Two" in prediction.views[0]
    assert "max" in shown.exhibit.html
    assert shown.views == ["The range is two, as the pears run from one up to three."]
    assert recap.exhibit.html.count("<li") == 2
    assert [slide.lead for slide in board.spare] == ["Nothing here is in bold."]


def test_show_me_waits_for_the_sentence_that_it_shows(tmp_path):
    cues = {"slides": {"above": ["First", "Why", "Because", "Last"], "show": ["Last"]}}
    said = new_markdown_cell("First this. Why? Because. An aside. Last that.", metadata=cues)
    _, slide = slides_of(tmp_path, prints("print(1)", "1"), said).slides
    assert slide.views == ["First this. Why?", "Because.", "Last that."]
    assert slide.shows_me == 2


@pytest.mark.parametrize("words", ["1. Read the file", "- 3", "> 1", "12 birds"])
def test_a_heading_or_an_option_is_never_taken_for_a_list(words):
    assert inline(words) == escape(words)


def test_an_answer_never_drifts_to_a_later_output(tmp_path):
    too_long = prints("print(table)", "row\n" * 40)
    board = slides_of(tmp_path, predicts(answer="Two"), too_long, "## On", prints("print(1)", "1"))
    _, prediction, later = board.slides
    assert "B ✓ Two" in prediction.views[-1]
    assert later.views == []


@pytest.mark.parametrize(
    ("cues", "fault"),
    [
        ({"points": ["Gone"]}, '"points" quotes "Gone", which the cell does not say'),
        ({"points": "Chatter"}, '"points" must be a list of quotations'),
        ({"pionts": []}, '"pionts" is not one of the cues'),
        (["Chatter"], '"slides" must hold cues'),
    ],
)
def test_a_cue_that_cannot_be_followed_is_named_and_the_rule_chooses(tmp_path, cues, fault):
    cell = new_markdown_cell("## A\n\nChatter. **Bold.**", metadata={"slides": cues})
    board = slides_of(tmp_path, cell)
    assert board.faults[0].startswith(f"cell 1: {fault}")
    assert board.slides[1].lead == "**Bold.**"


def test_a_question_that_cannot_be_read_is_named_and_the_rest_is_kept(tmp_path):
    board = slides_of(
        tmp_path, new_code_cell('predict(f"{n} or more?", options)'), "## A\n\n**B.**"
    )
    assert board.faults[0].startswith("cell 1: its question has no slide")
    assert [slide.lead for slide in board.slides[1:]] == ["**B.**"]


def test_a_picture_in_the_prose_goes_into_the_deck(tmp_path):
    (tmp_path / "pear.svg").write_text('<svg xmlns="http://www.w3.org/2000/svg"/>')
    board = slides_of(tmp_path, "## A\n\n![A pear](pear.svg)\n\n![Far](https://example.org/a.png)")
    (slide,) = board.slides[1:]
    assert re.fullmatch(r'<img src="data:image/svg\+xml;[^"]*" alt="A pear">', slide.exhibit.html)


def test_a_sentence_does_not_end_inside_anything():
    said = ["It is 0.5, e.g. here.", "**One. Two.**", "See [Why? Because](a.b) or `a. b`.", "End"]
    text = " ".join(said)
    assert [text[span.start : span.end] for span in sentences(text)] == said


@pytest.mark.parametrize(
    ("quote", "shown"),
    [
        ("So the sign", "So **the sign is free, always**, as you saw."),
        ("the sign … free", "**The sign is free**."),
        ("as you", "As you saw."),
    ],
)
def test_a_quotation_is_shown_as_a_whole_sentence(quote, shown):
    text = "First. So **the sign is free, always**, as you saw. Last."
    assert find_quote(quote, text).of(text) == shown
