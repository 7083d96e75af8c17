"""How long the marking page takes to show the next of 1,000 answers.

Usage: python -m tools.benchmarks.marking_page

The clock runs in the browser, from the key until the new answer is laid out. The page is an
assistant's, which also stores every mark as it is given.
"""

import statistics
from pathlib import Path
from tempfile import TemporaryDirectory

from pcacourse.grading.review.page import marking_page
from tools.lab_page import chromium

STUDENTS, STEPS = 1000, 990
STEP = """() => {
  const press = (key) => document.body.dispatchEvent(
    new KeyboardEvent("keydown", { key, bubbles: true }));
  press("a");
  const began = performance.now();
  press("Enter");
  document.getElementById("answer").getBoundingClientRect();
  return performance.now() - began;
}"""


def made_up_part() -> dict[str, object]:
    answers: list[dict[str, object]] = [
        {"key": str(n), "html": f"<p>{f'Answer {n}. ' * 60}</p>", "given": None, "disputed": []}
        for n in range(STUDENTS)
    ]
    lines = [{"text": "says so", "html": "says so", "points": 1}] * 4
    question = {"id": "q", "title": "q", "points": 4, "lines": lines, "answers": answers}
    question |= {"prompt": "", "model": "", "guidance": "", "comments": ["Good."] * 9}
    return {"class": "made up", "marker": "A", "questions": [question]}


if __name__ == "__main__":
    with TemporaryDirectory() as folder, chromium() as browser:
        path = Path(folder, "marking.html")
        path.write_bytes(marking_page(made_up_part()))
        page = browser.new_page()
        page.goto(path.as_uri())
        times = [page.evaluate(STEP) for _ in range(STEPS)]
        assert page.inner_text("#heading") == f"Answer {STEPS + 1} of {STUDENTS}"
    print(f"Median {statistics.median(times):.1f} ms, slowest {max(times):.1f} ms.")
