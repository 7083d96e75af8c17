"""The wheel and the handout, each as it reaches someone else."""

import json
import os
import re
import shutil
import subprocess
import sys
import sysconfig
import tomllib
import venv
from pathlib import Path
from urllib.request import ProxyHandler, build_opener

import nbformat
import pytest

from pcacourse.authoring.handout import make_handout
from pcacourse.checking.loading import load_keys
from pcacourse.course import Course
from pcacourse.learner.worked import WITHHELD
from pcacourse.notebooks.matching import is_answer
from pcacourse.notebooks.solved import tags_of
from tools.lab_server import running

pytestmark = pytest.mark.usefixtures("own_home")

ROOT = Path(__file__).parents[2]
SHIPPED = {
    "pcalib": "pcalib",
    "datasets": "pcalib/datasets",
    "course/pcacourse": "pcacourse",
    "lessons": "pcacourse/lessons",
    "exercises": "pcacourse/exercises",
    "solutions": "pcacourse/solutions",
}
LITTER = shutil.ignore_patterns(".*", "__pycache__")


def install(project, folder):
    """A new environment with the project in it. It borrows our libraries, but not our course."""
    venv.create(folder, symlinks=os.name != "nt")
    paths = sysconfig.get_paths("venv", vars={"base": folder, "platbase": folder})
    packages, python = Path(paths["purelib"]), str(Path(paths["scripts"], "python"))
    (packages / "libraries.pth").write_text(sysconfig.get_path("purelib"), encoding="utf-8")
    offline = ["--no-index", "--no-deps", "--no-build-isolation", "--ignore-installed"]
    subprocess.run([python, "-m", "pip", "install", "-q", *offline, project], check=True)
    return packages, python, str(Path(paths["scripts"], "pca-course"))


def files(folder):
    return {
        path.relative_to(folder)
        for path in folder.rglob("*")
        if path.is_file()
        and not any(
            part.startswith((".", "__pycache__")) for part in path.relative_to(folder).parts
        )
    }


def test_the_wheel_carries_the_whole_course_and_start_opens_it(tmp_path):
    project = tmp_path / "project"
    for folder in SHIPPED:
        shutil.copytree(ROOT / folder, project / folder, ignore=LITTER)
    settings = ["course/syllabus.toml", "course/nbgrader_config.py"]
    for name in ["pyproject.toml", "README.md", "LICENSE", *settings]:
        shutil.copy(ROOT / name, project / name)
    packages, python, command = install(project, tmp_path / "env")

    for folder, installed in SHIPPED.items():
        assert files(project / folder) - files(packages / installed) == set()
    assert all((packages / "pcacourse" / name).is_file() for name in settings)
    extension = tmp_path / "env/share/jupyter/labextensions/pca-course"
    assert files(extension) == files(ROOT / "course/pcacourse/lab/pca-course")
    shutil.rmtree(project)

    # The module course.py stands beside the folder course/, and must be the one that is imported.
    code = "import pcacourse.course as c; print(c.__file__); print(c.installed_course().root)"
    found = subprocess.check_output([python, "-c", code], cwd=tmp_path, text=True).splitlines()
    assert found == [str(packages / "pcacourse/course.py"), str(packages / "pcacourse")]

    subprocess.run([command, "handout", "ours", "--exercise", "wine"], cwd=tmp_path, check=True)
    for folder in ("pcalib", "datasets", "course/pcacourse"):
        assert files(tmp_path / "ours" / folder) == files(ROOT / folder)
    handed = tomllib.loads((tmp_path / "ours/pyproject.toml").read_text("utf-8"))
    ours = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))
    assert handed["project"]["dependencies"] == ours["project"]["dependencies"]
    assert "dependency-groups" not in handed

    with running("start", tmp_path / "wörk here", cwd=tmp_path, command=[command]) as address:
        address = address.replace("/lab/tree/", "/api/contents/")
        contents = json.load(build_opener(ProxyHandler({})).open(address))
    links = re.findall(r"\]\((.+?)\)", contents["content"]["cells"][0]["source"])
    assert "exercises/wine/wine.ipynb" in links
    assert all((tmp_path / "wörk here" / link).is_file() for link in links)
    if sys.platform == "linux":
        assert_marks_with_its_solutions_out_of_reach(command, packages, tmp_path)


def assert_marks_with_its_solutions_out_of_reach(command, packages, folder):
    """Installed, the solutions lie among the libraries that a notebook may read."""
    notebook = nbformat.read(packages / "pcacourse/solutions/wine/wine.ipynb", as_version=4)
    for name in ("exercises/wine/visible.json", "solutions/wine/questions.py"):
        path = packages / "pcacourse" / name
        notebook.cells.append(nbformat.v4.new_code_cell(f"len(open({str(path)!r}).read())"))
    (folder / "in").mkdir()
    nbformat.write(notebook, folder / "in" / "ann.ipynb")
    subprocess.run([command, "grade", "in", "--out", "class"], cwd=folder, check=True)
    marked = nbformat.read(folder / "class/autograded/ann/wine/wine.ipynb", as_version=4)
    errors = [
        output.ename for c in marked.cells for output in c.get("outputs", []) if "ename" in output
    ]
    assert errors == [marked.cells[-1].outputs[0].ename] == ["PermissionError"]


def test_check_and_hint_work_from_an_installed_handout(command, course, edit, tmp_path):
    assert command("handout", tmp_path / "handout", "--exercise", "pears").exit_code == 0
    packages, python, installed = install(tmp_path / "handout", tmp_path / "env")
    shutil.rmtree(course.root)
    shutil.rmtree(tmp_path / "handout")
    for folder in ("pcalib", "datasets", "course/pcacourse"):
        assert files(ROOT / folder) <= files(packages / SHIPPED[folder])
    assert not [path for path in files(packages) if {"plums", "solutions"} & set(path.parts)]
    lesson = (packages / "pcacourse/lessons/01_sums.ipynb").read_text(encoding="utf-8")
    assert "[pears](../exercises/pears/pears.ipynb) and plums." in lesson

    work = Path(shutil.copytree(packages / "pcacourse/exercises/pears", tmp_path / "work"))
    edit(work / "pears.ipynb", count_answer="count = 3")
    marks = subprocess.check_output([installed, "check", "pears.ipynb", "--json"], cwd=work)
    assert json.loads(marks)["score"] == 3
    cell = (
        "from pcacourse import check, hint, solution; from pcalib import load; load('wine');"
        "count = 3; check('count'); hint('count'); print(solution('count'))"
    )
    shown = subprocess.check_output([python, "-Xutf8", "-c", cell], cwd=work, encoding="utf-8")
    for words in ("Right: count", "1. Count.", WITHHELD):
        assert words in shown


def test_a_handout_is_refused_when_an_exercise_holds_answers(command, course, edit, tmp_path):
    edit(course.released("pears"), count_answer="count = 3")
    assert "run pca-course build" in command("handout", tmp_path / "handout").stderr
    assert "choose from" in command("handout", tmp_path / "handout", "--exercise", "figs").stderr
    assert not (tmp_path / "handout").exists()
    assert "already holds other files" in command("handout", tmp_path).stderr


def test_the_real_handout_holds_no_solution_unseen_input_or_reference_code(tmp_path, monkeypatch):
    # That the exercises are up to date is `build --check`'s part.
    monkeypatch.setattr("pcacourse.authoring.staging.stale_files", lambda *_: [])
    course = Course(ROOT)
    make_handout(course, tmp_path / "handout")
    paths = files(tmp_path / "handout")
    assert not [path for path in paths if path.name in ("questions.py", "common.py")]
    assert not [path for path in paths if {"solutions", "tests"} & set(path.parts)]

    def text(path):
        path = tmp_path / "handout" / path
        if path.suffix == ".ipynb":
            return "\n".join(cell.source for cell in nbformat.read(path, 4).cells)
        return path.read_text(encoding="utf-8")

    # The lessons teach the same few lines of NumPy, and pcalib is PCA, so neither is searched.
    handed = "\n".join(
        text(path)
        for path in paths
        if path.parts[0] in ("exercises", "course") and path.suffix in (".ipynb", ".json", ".py")
    )
    secrets = re.findall(r"^def .{30,}", (course.solutions / "common.py").read_text("utf-8"), re.M)
    assert course.entries("exercise")
    for entry in course.entries("exercise"):
        for cell in nbformat.read(course.solution(entry.name), 4).cells:
            if is_answer(cell):
                regions = re.findall(r"BEGIN SOLUTION.*?\n(.*?)\n[^\n]*END SOL", cell.source, re.S)
                regions = regions or [cell.source]  # Without markers, all of it is the answer.
                secrets += [region.strip() for region in regions if len(region.strip()) > 60]
            elif tags_of(cell):
                secrets.append(cell.source)
        for key in load_keys(course.solutions / entry.name).values():
            unseen = [case["arguments"] for case in key.cases if not case["visible"]]
            written = (json.dumps(arguments, separators=(",", ":")) for arguments in unseen)
            secrets += [arguments for arguments in written if len(arguments) > 60]
    assert [secret for secret in secrets if secret in handed] == []


def test_a_handout_updates_its_own_folder_and_keeps_earlier_weeks(command, tmp_path):
    folder = tmp_path / "handout"
    assert command("handout", folder, "--exercise", "pears").exit_code == 0
    for name in ("pcalib/moved_away.py", "notes.txt"):
        (folder / name).touch()
    assert command("handout", folder, "--exercise", "plums").exit_code == 0
    assert [entry.name for entry in Course(folder).entries("exercise")] == ["pears", "plums"]
    assert (folder / "notes.txt").exists()
    assert not (folder / "pcalib/moved_away.py").exists()
