"""What a student reads once a person has marked their work."""

from bs4 import BeautifulSoup

from made_up_class import hand_in, solved


def test_the_parts_add_up_and_comments_are_typeset(course, marked, tmp_path):
    submissions = hand_in(tmp_path / "in", {"ann/apples.ipynb": solved(course, count="count = 2")})

    def page():
        return BeautifulSoup(marked.grade(submissions).page("ann"), "html.parser")

    def tiles(page):
        return [tile.text for tile in page.select(".tiles li")]

    assert tiles(page())[1:] == ["7 / 8 for code", "0 / 4 for written answers, not all read yet"]
    marked.mark_by_hand("ann", "count", 0.5)
    marked.mark_by_hand("ann", "why", 3, "**Good**, but is $x^2$ <b>big</b>?")
    final = page()
    assert tiles(final) == ["10.5 / 12 in all", "7.5 / 8 for code", "3 / 4 for written answers"]
    for comment in final.select(".comment"):
        assert (comment.strong.text, comment.msup.text, comment.b) == ("Good", "x2", None)
    assert len(final.select(".comment")) == 2
