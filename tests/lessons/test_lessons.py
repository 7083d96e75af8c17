"""What every lesson promises. nbval checks the stored outputs; these tests check the rest."""

import ast
import contextlib
import itertools
import re
import subprocess
import warnings
from dataclasses import dataclass, field

import matplotlib.pyplot as plt
import pytest

from pcacourse.course import find_course
from pcalib import load
from pcalib.widgets.engine.live import LiveFigure
from tools.lesson_parts import is_asking, is_quick_question, tasks_in
from tools.live_ranges import live_states
from tools.programs import find_rscript
from tools.refresh import LESSONS, ROOT, SOLUTIONS, pictures, prose_words, read
from trying_tasks import try_task

NUMBER = re.compile(r"(?<![\w.,])\d+(?:,\d{3})*(?:\.\d+)?(?:e[-+]\d+)?")
# Code, link targets, headings, credits in italics, and years and lessons, which are not results.
NOT_A_RESULT = re.compile(
    r"```.*?```|`[^`]*`|\]\([^)]*\)|<[^>$]*>|^#+ [^\n]*|^\*[^*\n][^\n]*\*$|\b(?:19|20)\d\d\b"
    r"|\*\*\d+ minutes\*\*|\b[Ll]essons? \d\d(?: (?:and|to) \d\d)?|\[\d\d · ",
    re.DOTALL | re.MULTILINE,
)
SMALL = 12  # Whole numbers up to this are counts and steps, and are left to the reader's eye.
NEARBY = 3  # A number in prose is looked for in this many code cells before it.

each_lesson = pytest.mark.parametrize("path", LESSONS, ids=lambda path: path.stem)


def snippets(notebook, language):
    prose = "\n".join(cell.source for cell in notebook.cells if cell.cell_type == "markdown")
    return re.findall(rf"```{language}\n(.*?)```", prose.partition("## Recap")[2], re.DOTALL)


def numbers_shown(cell):
    texts = [cell.source]
    for output in cell.outputs:
        data = output.get("data", {})
        texts += [output.get("text", ""), data.get("text/plain", "")]
        texts.append(
            re.sub(r"<style.*?</style>|<[^>]*>", " ", data.get("text/html", ""), flags=re.S)
        )
    return [float(number.replace(",", "")) for number in NUMBER.findall(" ".join(texts))]


def rounds_to(value, written):
    """Whether a value, to as many places as were written, is the written number."""
    half = 0.5 * 10.0 ** -len(written.partition(".")[2])
    return abs(abs(value) - float(written.replace(",", ""))) <= half * (1 + 1e-9)


@dataclass
class Run:
    namespace: dict
    figures: dict = field(default_factory=dict)
    declared: list = field(default_factory=list)
    task_faults: dict = field(default_factory=dict)


@pytest.fixture(scope="module", params=LESSONS, ids=lambda path: path.stem)
def lesson(request, tmp_path_factory):
    """A lesson, and what running its code leaves behind.

    Each task is tried at its place, on variables of its own. So the lesson runs without anything
    that a task sets, and cannot depend on a blank, an answer or a wrong answer.
    """
    notebook = read(request.param)
    tasks = {task.blank.id: task for task in tasks_in(notebook.cells)}
    checks = {task.check.id for task in tasks.values()}
    answered = {}
    run = Run({"display": lambda *_: None, "load": load})
    with contextlib.chdir(tmp_path_factory.mktemp("lesson")), plt.rc_context():
        for cell in notebook.cells:
            for written, expression in cell.metadata.get("numbers", {}).items():
                if expression:
                    value = eval(expression, answered.get(cell.id, run.namespace))
                    run.declared.append((cell.id, written, value))
            if task := tasks.get(cell.id):
                own = answered[task.box.id] = dict(run.namespace)
                run.task_faults[task.name] = list(try_task(task, request.param.stem, own))
            elif cell.cell_type == "code" and cell.id not in checks:
                shown = execute(cell, run.namespace)
                if isinstance(shown, LiveFigure):
                    run.figures[cell.id] = shown
                plt.close("all")
        yield notebook, run


def execute(cell, namespace):
    """Run a cell, and return the value of its last line."""
    body = ast.parse(cell.source).body
    last = ast.Expression(body.pop().value) if isinstance(body[-1], ast.Expr) else None
    try:
        exec(compile(ast.Module(body, []), cell.id, "exec"), namespace)
        return last and eval(compile(last, cell.id, "eval"), namespace)
    except Exception:
        if "raises-exception" not in cell.metadata.get("tags", []):
            raise


def test_a_lesson_does_what_it_says(lesson, subtests):
    # One test, so that parallel workers do not each run the lesson.
    notebook, run = lesson
    for cell, written, value in run.declared:
        with subtests.test(cell=cell, number=written):
            assert rounds_to(value, written), f"the prose says {written}, but it is {value}"
    for name, faults in run.task_faults.items():
        with subtests.test(task=name):
            assert faults == []
            assert name not in run.namespace, "the lesson uses the task's name for something else"
    assert run.figures
    for cell, live in run.figures.items():
        with subtests.test(figure=cell):
            drive(live)
    with subtests.test("scikit-learn"):
        assert snippets(notebook, "python")
        for snippet in snippets(notebook, "python"):
            exec(snippet, run.namespace)


def drive(live):
    """Move every control through its range: no warning, the same artists, and a visible effect."""
    first = live.frame(live.start)
    moving = list(live.update(**live.read(live.start)))
    assert live.end != live.start, "Show me has nowhere to go: give the figure its end="
    with warnings.catch_warnings(action="error"):
        assert without_ids(live.frame(live.end)) != without_ids(first), "the end looks the same"
        for name, states in live_states(live).items():
            frames = {without_ids(live.frame(state)) for state in states}
            assert len(frames) > 1, f"{name} changes nothing"
            for frame in frames:
                assert not re.search(r"\b(nan|inf)\b", re.sub(r'base64,[^"]*', "", frame))
            assert list(live.update(**live.read(states[-1]))) == moving
        if live.drag:
            spec = live.drag.spec()
            corners = list(itertools.product(spec["x"], spec["y"]))
            for began, now in itertools.product(corners, repeat=2):
                live.frame(live.steer({"from": began, "to": now, "state": live.start}))
    live.still(live.end)
    assert without_ids(live.frame(live.start)) == without_ids(first), "a frame depends on the past"


def without_ids(frame):
    return re.sub(r"\b(?:[phm]|image|C\w+_)[0-9a-f]{10}\b", "", frame)


@each_lesson
def test_numbers_in_prose_come_from_the_outputs(path):
    """A number is shown by a cell just above, was met before, or is declared in `numbers`."""
    recent, met, unsupported = [], set(), []
    cells = read(path).cells
    # A task does not push the lesson's own results out of reach.
    tasks = tasks_in(cells)
    in_tasks = {cell.id for task in tasks for cell in (task.blank, task.check)}
    for cell in cells:
        if cell.cell_type == "code":
            if not is_asking(cell) and cell.id not in in_tasks:
                recent = [*recent, numbers_shown(cell)][-NEARBY:]
            continue
        met |= set(cell.metadata.get("numbers", {}))
        prose = NOT_A_RESULT.sub(" ", cell.source)
        for match in NUMBER.finditer(prose):
            written = match[0]
            factors = (1, 100) if prose[match.end() :].lstrip("\\").startswith("%") else (1,)
            values = [value * factor for shown in recent for value in shown for factor in factors]
            if any(rounds_to(value, written) for value in values):
                met.add(written)
            elif written not in met and not (written.isdigit() and int(written) <= SMALL):
                unsupported.append(f"{written} in {cell.id}")
    assert not unsupported


@each_lesson
def test_the_r_code_runs(path, tmp_path):
    code = "\n".join(snippets(read(path), "r"))
    assert code
    for name in set(re.findall(r'read\.csv\("(\w+)\.csv"', code)):
        load(name).to_csv(tmp_path / f"{name}.csv")
    (tmp_path / "lesson.R").write_text(f"options(warn = 2)\n{code}", encoding="utf-8")
    done = subprocess.run(
        [find_rscript(), "lesson.R"], cwd=tmp_path, capture_output=True, text=True
    )
    assert done.returncode == 0, done.stderr


@each_lesson
def test_a_lesson_has_the_shape_of_a_lesson(path):
    notebook = read(path)
    entry = next(entry for entry in find_course(ROOT).entries("lesson") if entry.name == path.stem)
    opening, closing = notebook.cells[0].source, notebook.cells[-1].source
    number = f"{entry.number} · " if entry.number else ""
    assert opening.startswith(f"# {number}{entry.title}\n")
    assert f"**{entry.minutes} minutes**" in opening
    for name in [*entry.prerequisites, "glossary"]:
        assert f"({name}.ipynb)" in opening
    assert "**Next:**" in closing
    assert prose_words(notebook) >= 1500
    assert sum(map(is_quick_question, notebook.cells)) >= 3
    assert all(cell.metadata.jupyter.source_hidden for cell in filter(is_asking, notebook.cells))


@pytest.mark.parametrize(
    "path", [*sorted(ROOT.glob("lessons/*.ipynb")), *SOLUTIONS], ids=lambda p: p.stem
)
def test_a_notebook_reads_well_before_it_is_run(path):
    notebook = read(path)
    assert "widgets" not in notebook.metadata
    for cell in notebook.cells:
        for output in cell.get("outputs", []):
            assert output.get("name") != "stderr"
            assert output.output_type != "error", cell.id
            assert not any("jupyter.widget" in kind for kind in output.get("data", {}))
        for output in pictures(cell):
            assert output.metadata["image/png"]["alt"] == cell.metadata.get("alt"), cell.id
        if cell.cell_type == "markdown":
            for target in re.findall(r"\]\((?!https?:)([^)#]+\.\w+)[^)]*\)", cell.source):
                assert (path.parent / target).exists(), f"dead link in {cell.id}"
