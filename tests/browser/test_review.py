"""Formgrader, a feedback page and the report, in Chromium."""

import time
from urllib.parse import urlsplit

import pytest
from playwright.sync_api import expect

from made_up_class import BY_ROW, MarkedClass, hand_in, make_course, solved
from tools.lab_page import PATIENCE_MS, accessibility_faults
from tools.lab_server import running

ATTACK = "<img src=x onerror=alert(1)>"


@pytest.fixture(scope="module")
def marked(tmp_path_factory):
    folder = tmp_path_factory.mktemp("review")
    course = make_course(folder / "course")
    shown = [f"from IPython.display import HTML\nHTML('{ATTACK}')", "pd.DataFrame(X)", "1 / 0"]
    notebook = solved(course, centre=BY_ROW, why=f"Ripe {ATTACK}", last=shown)
    submissions = hand_in(folder / "in", {f"{ATTACK}/apples.ipynb": notebook, "bo/a.ipynb": ""})
    return MarkedClass(course, folder / "class").grade(submissions)


def test_a_mark_given_in_formgrader_reaches_grades_csv(page, marked):
    alerts = []
    page.on("dialog", lambda dialog: (alerts.append(dialog.message), dialog.dismiss()))
    page.set_default_timeout(PATIENCE_MS)
    assert marked.rows()[ATTACK]["status"] == "to_review"
    with running("review", marked.root) as address:
        server = urlsplit(address)
        assert server.hostname == "127.0.0.1"
        # Formgrader's pages ask the internet for MathJax.
        page.route(lambda url: urlsplit(url).netloc != server.netloc, lambda route: route.abort())
        assert "/login?" in page.request.get(f"http://{server.netloc}/formgrader/api/students").url

        page.goto(address)
        page.get_by_role("link", name="Formgrader").click()
        expect(page.get_by_role("link", name="Manage Students")).to_be_visible()
        expect(page.get_by_role("link", name="Manage Assignments")).to_have_count(0)
        for _ in ("assignment", "notebook"):
            with page.expect_navigation():
                page.locator("td").get_by_role("link", name="apples").click()
        with page.expect_response("**/api/grades?*"):
            page.get_by_role("link", name="Submission #1").click()
        expect(page.get_by_text(f"Ripe {ATTACK}")).to_be_visible(timeout=PATIENCE_MS)
        page.wait_for_load_state("networkidle")
        expect(page.locator(".live-notebook")).to_contain_text("Submission #1")
        assert page.locator(".live-notebook a:is([href], [data-toggle])").count() == 0
        for field, text in [("input#why", "2.5"), ("#why-comment", "Say why they are ripe.")]:
            with page.expect_response(lambda response: response.request.method == "PUT"):
                page.fill(field, text)
                page.locator(field).blur()

        deadline = time.monotonic() + PATIENCE_MS / 1000
        while "Say why" not in marked.page(ATTACK) and time.monotonic() < deadline:
            time.sleep(0.1)
    row = marked.rows()[ATTACK]
    assert (row["score"], row["auto_score"], row["status"]) == ("7.5", "5", "done")
    assert "Say why they are ripe." in marked.page(ATTACK)
    assert alerts == []


def test_the_report_and_a_feedback_page_are_accessible_and_fetch_nothing(page, marked):
    requests = []
    page.on("request", lambda request: requests.append(urlsplit(request.url).scheme))
    page.goto((marked.root / "report.html").as_uri())
    assert accessibility_faults(page) == []
    page.get_by_role("link", name=ATTACK).click()
    expect(page.get_by_text("Each row was centred").first).to_be_visible()
    assert accessibility_faults(page) == []
    assert requests == ["file", "file"]
