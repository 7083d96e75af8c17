"""The concept test, taken by keyboard in JupyterLab without running a cell."""

from playwright.sync_api import expect

from tools.lab_page import PATIENCE_MS, accessibility_faults, open_notebook
from tools.lab_server import running

expect.set_options(timeout=PATIENCE_MS)
NOTEBOOK = "lessons/concept_test.ipynb"


def answer_by_keyboard(page, letters):
    """Stop on the button. A dash leaves its question blank."""
    page.locator(".pcalib-test input").first.focus()
    for letter in letters:
        if letter != "-":
            for key in ["Space", *["ArrowDown"] * "ABCD".index(letter)]:
                page.keyboard.press(key)
        page.keyboard.press("Tab")


def test_it_tells_nothing_until_asked_and_remembers_the_first_score(page, tmp_path):
    with running("start", tmp_path / "learner") as address:
        open_notebook(page, address, NOTEBOOK)
        test = page.locator(".pcalib-test")
        expect(test.get_by_text("0 of 20 answered")).to_be_visible()
        key = test.locator("fieldset").evaluate_all("all => all.map(each => each.dataset.right)")
        wrong = "B" if key[0] == "A" else "A"
        answer_by_keyboard(page, [wrong, *key[1:-1], "-"])
        expect(test.get_by_text("19 of 20 answered")).to_be_visible()
        expect(test.locator("details:visible, a:visible, .result:visible")).to_have_count(0)
        expect(page.locator(".jp-InputPlaceholder")).to_be_hidden()

        page.keyboard.press("Enter")
        expect(test.locator(".result")).to_be_focused()
        expect(test.locator(".score")).to_have_text("You got 18 of 20 right.")
        expect(test.locator("li:visible")).to_contain_text(["(question 1)", "(question 20)"])
        test.locator("summary").first.press("Enter")
        expect(test.locator("details").first).to_contain_text("✗ Not so.")
        expect(test.get_by_text("A component is a new variable")).to_be_visible()
        assert accessibility_faults(page, ".pcalib-test") == []

        later = page.context.new_page()
        page.close()
        open_notebook(later, address, NOTEBOOK)
        test = later.locator(".pcalib-test")
        expect(test.locator(".earlier")).to_contain_text("18 of 20")
        expect(test.locator("input:checked, details:visible")).to_have_count(0)
        answer_by_keyboard(later, key)
        later.keyboard.press("Space")
        expect(test.locator(".result")).to_contain_text(
            "20 of 20 right. The first time, you got 18"
        )
        expect(test.locator("li:visible")).to_have_count(0)

        later.keyboard.press("Tab")
        later.keyboard.press("Enter")
        expect(test.locator("input:checked, details:visible")).to_have_count(0)
        test.get_by_role("button", name="Show my result").click()
        test.locator("li a").first.click()
        expect(later.get_by_role("heading", name="01 · Projection")).to_be_visible()
