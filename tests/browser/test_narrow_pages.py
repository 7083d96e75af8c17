"""A feedback page and the report, on a telephone."""

import pytest

from made_up_class import BY_ROW, MarkedClass, hand_in, make_course, solved

LONG = "Wolfeschlegelsteinhausenbergerdorff" * 2
WIDE = "$$" + " + ".join(["x_1^2"] * 40) + "$$\n\n" + "|a" * 40 + "|\n" + "|-" * 40 + "|"


@pytest.fixture(scope="module")
def marked(tmp_path_factory):
    folder = tmp_path_factory.mktemp("narrow")
    course = make_course(folder / "course")
    shown = ["pd.DataFrame(np.eye(18))", f"print('{LONG}')"]
    notebook = solved(course, centre=BY_ROW, count=f"count = {LONG}", why=WIDE, last=shown)
    submissions = hand_in(folder / "in", {f"{LONG}/apples.ipynb": notebook, f"bo/{LONG}.ipynb": ""})
    marked = MarkedClass(course, folder / "class").grade(submissions)
    marked.mark_by_hand(LONG, "why", 3, WIDE)
    return marked.grade(submissions)


def test_neither_page_scrolls_sideways(page, marked):
    page.set_viewport_size({"width": 375, "height": 700})
    for path in (marked.file("feedback", LONG, suffix=".html"), marked.root / "report.html"):
        page.goto(path.as_uri())
        assert page.evaluate("document.documentElement.scrollWidth") == 375, path.name
