"""Mark by question, share with two assistants, merge, and find the marks in the sheet."""

import json

import pytest
from playwright.sync_api import expect

from made_up_class import MarkedClass, download, hand_in, make_course, run, solved, table, worksheet
from tools.lab_page import PATIENCE_MS, accessibility_faults
from tools.lab_server import running

MARKUP = "</script><img src=x onerror=alert(1)>"
ANSWERS = {"Ann": "Ripe.", "Bo": "Red.", "Cy": f"Round {MARKUP}", "Di": "Cheap.", "Ed": "Sweet."}


@pytest.fixture
def marked(tmp_path):
    course = make_course(tmp_path / "course")
    rows = [(number, name, name.lower()) for number, name in enumerate(ANSWERS, 1)]
    files = {
        f"{name}_{number}_assignsubmission_file/a.ipynb": solved(course, why=ANSWERS[name])
        for number, name, _ in rows
    }
    sheet = hand_in(tmp_path, {"s.csv": worksheet(rows)}) / "s.csv"
    return MarkedClass(course, tmp_path / "class").grade(
        download(tmp_path, files), "--sheet", sheet
    )


def whose(page):
    text = page.locator("#answer").inner_text().strip()
    return next(name for name, answer in ANSWERS.items() if answer == text)


def press(page, *keys):
    for key in keys:
        page.keyboard.press(key)


def saved(page):
    return page.expect_response(lambda response: response.request.method == "PUT" and response.ok)


def test_a_class_is_marked_by_three_people(page, marked, tmp_path):
    faults, points = [], {}
    page.on("dialog", lambda dialog: (faults.append(dialog.message), dialog.dismiss()))
    page.on("pageerror", lambda error: faults.append(error))
    page.set_default_timeout(PATIENCE_MS)
    with running("review", marked.root) as address:
        page.goto(address)
        expect(page.locator("#heading")).to_have_text("Answer 1 of 5")
        expect(page.locator("#model")).to_have_text("They are ripe.")
        assert accessibility_faults(page) == []
        first = whose(page)
        press(page, "1", "c")
        page.keyboard.type("Well put.")
        with saved(page):
            press(page, "Control+Enter")
        second = whose(page)
        with saved(page):
            press(page, "1", "q", "Enter")

        page.get_by_text("Change the rubric").click()
        page.get_by_label("Points for line 1").fill("3")
        with saved(page):
            page.get_by_role("button", name="Apply to everyone").click()
        points |= {first: 3, second: 3}

        parts = tmp_path / "parts"
        assert run("share", marked.root, parts, "--markers", "A,B", "--overlap", 33).exit_code == 0
        views = {}
        for marker, keys in [("A", ["a"]), ("B", ["p", "2"])]:
            path = parts / f"marking-{marker}.html"
            assert not any(f'"{name}"' in path.read_text() for name in ANSWERS)
            for left in (2, 1):
                page.goto(path.as_uri())  # Closed and opened again, it has kept the marks.
                expect(page.locator("#status")).to_contain_text(f"{left} in all")
                views.setdefault(whose(page), []).append(3 if marker == "A" else 2)
                press(page, *keys, "Enter")
            with page.expect_download() as saving:
                page.get_by_role("button", name="Save my marks").click()
            saving.value.save_as(tmp_path / f"{marker}.json")
        assert accessibility_faults(page) == []

    (disputed,) = [name for name, given in views.items() if len(given) == 2]
    points |= {name: given[0] for name, given in views.items()}
    files = [tmp_path / "A.json", tmp_path / "B.json"]
    assert f"for {disputed}: A 3, B 2" in run("merge", marked.root, *files).output
    assert marked.rows()[disputed]["status"] == "to_review"

    with running("review", marked.root) as address:
        page.goto(address)
        expect(page.locator("#dispute")).to_contain_text("B gave 2")
        page.get_by_label("Show names").check()
        expect(page.locator("#heading")).to_contain_text(disputed)
        with saved(page):
            press(page, "0", "Enter")
    points[disputed] = 0

    assert "2 merged before" in run("merge", marked.root, *files).output
    sheet = {row["Full name"]: float(row["Grade"]) for row in table(marked.root / "filled-s.csv")}
    assert sheet == {name: 8 + points[name] for name in ANSWERS}
    assert "Well put." in marked.page(second)
    assert {"A", "B"} <= {line["who"] for line in table(marked.root / "history.csv")}
    assert json.loads(files[0].read_text())["marker"] == "A"
    assert faults == []
