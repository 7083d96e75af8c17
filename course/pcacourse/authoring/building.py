"""Generating exercises/, and the keys of the lessons' tasks, from solutions/."""

import json
import logging
import math
import os
import re
import shutil
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor
from contextlib import contextmanager
from functools import partial
from itertools import chain
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import joblib
import nbformat
from nbgrader.converters import GenerateAssignment, NbGraderException
from nbgrader.coursedir import CourseDirectory
from threadpoolctl import threadpool_limits
from tqdm import tqdm
from traitlets.config import PyFileConfigLoader

from pcacourse.authoring.auditing import faults
from pcacourse.authoring.display_only import display_faults, effect_faults
from pcacourse.checking.keys import VISIBLE_FILE, Key, QuestionError, visible_json
from pcacourse.checking.loading import load_declared, load_keys
from pcacourse.checking.releasing import ANSWER_SUFFIX, INSTRUCTOR_TAGS
from pcacourse.course import CONTENTS, TASKS, Course, CourseError
from pcacourse.files import files_in
from pcacourse.overview import source_contents

NOTEBOOKS_TO_A_WORKER = 3


def build(root: Path, names: Sequence[str] = ()) -> list[Path]:
    """Bring the students' copies up to date, and list the files that changed."""
    changes = _changes(root, names)
    for path, contents in changes.items():
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(contents)
    return list(changes)


def stale_files(root: Path, names: Sequence[str] = ()) -> list[Path]:
    """The files that `build` would change."""
    return list(_changes(root, names))


def exercise_names(root: Path) -> list[str]:
    return sorted(path.parent.name for path in root.glob("solutions/*/questions.py"))


def lessons_with_tasks(root: Path) -> list[str]:
    return sorted(path.stem for path in root.glob(f"solutions/{TASKS}/[!._]*.py"))


def buildable_names(root: Path) -> list[str]:
    return [*exercise_names(root), *lessons_with_tasks(root)]


def _changes(root: Path, names: Sequence[str]) -> dict[Path, bytes]:
    generated: dict[Path, bytes] = {}
    course, sourced = Course(root), exercise_names(root)
    names = names or buildable_names(root)
    if set(names) >= set(sourced):
        folders = sorted(path for path in course.exercises.glob("[!._]*") if path.is_dir())
        _refuse_surplus([f for f in folders if f.name not in sourced and files_in(f)])
    with _spread(len(names)) as each:
        made = zip(names, each(partial(_files_of, root), names), strict=True)
        for name, files in tqdm(made, "Building", len(names), leave=False, disable=None):
            generated.update(files)
            _refuse_surplus([p for p in files_in(course.exercises / name) if p not in generated])
    if (root / CONTENTS).is_file():
        held = course.entries()  # A new exercise is not among these until it is written.
        entries = [e for e in course.syllabus if e in held or root / e.path in generated]
        generated[root / CONTENTS] = source_contents(entries)
    # Git on Windows may check text out with other line endings.
    return {
        path: contents
        for path, contents in generated.items()
        if not path.is_file() or _unix(path.read_bytes()) != _unix(contents)
    }


@contextmanager
def _spread(count: int) -> Iterator[Callable[..., Iterator[Any]]]:
    """A `map` on several cores, if there are enough notebooks to pay for starting them."""
    workers = min(count // NOTEBOOKS_TO_A_WORKER, joblib.cpu_count())
    if workers < 2:
        yield map
        return
    pool = ProcessPoolExecutor(workers, initializer=threadpool_limits, initargs=(1,))
    try:
        yield pool.map
    finally:
        pool.shutdown(cancel_futures=True)


def _files_of(root: Path, name: str) -> dict[Path, bytes]:
    course = Course(root)
    is_lesson = any(entry.name == name and entry.kind == "lesson" for entry in course.syllabus)
    return dict(_task_keys(course, name) if is_lesson else _generate(root, name))


def _refuse_surplus(paths: list[Path]) -> None:
    """Students would get these. They may be someone's only copy, so they are not deleted."""
    if paths:
        raise CourseError(
            f"Nothing in solutions/ builds {', '.join(map(str, paths))}. Delete it, or move it: "
            "a file that students need belongs beside its exercise's worked notebook."
        )


def _unix(contents: bytes) -> bytes:
    return contents.replace(b"\r\n", b"\n")


def _generate(root: Path, name: str) -> Iterator[tuple[Path, bytes]]:
    """Every generated file of one exercise. They are made in a copy, so a fault changes nothing."""
    source = root / "solutions" / name
    for path in files_in(source):
        if "questions" in path.name and ".py" in path.name and path != source / "questions.py":
            raise CourseError(f"{path} would be released with the exercise: move it elsewhere.")
    keys = load_keys(source)
    _audit(keys, source / "questions.py", Course(root))
    notebook = source / f"{name}.ipynb"
    for fault in _notebook_faults(notebook, keys):
        raise QuestionError(f"{notebook}: {fault}.")

    visible = _settled(source / VISIBLE_FILE, visible_json(name, keys))
    yield source / VISIBLE_FILE, visible
    with TemporaryDirectory() as temporary:
        copy = Path(temporary)
        shutil.copytree(source, copy / "solutions" / name)
        (copy / "solutions" / name / VISIBLE_FILE).write_bytes(visible)
        _generate_assignment(root / "course" / "nbgrader_config.py", copy, notebook)
        for fault in effect_faults(Course(copy).released(name), Course(root).released(name)):
            raise QuestionError(f"{notebook}: {fault}.")
        for path in sorted((copy / "exercises").rglob("*")):
            if path.is_file():
                yield root / path.relative_to(copy), path.read_bytes()


def _task_keys(course: Course, lesson: str) -> Iterator[tuple[Path, bytes]]:
    keys = load_declared(course.declared_tasks(lesson))
    _audit(keys, course.declared_tasks(lesson), course)
    path = course.task_keys(lesson) / VISIBLE_FILE
    yield path, _settled(path, visible_json(lesson, keys))


def _audit(keys: dict[str, Key], declared_in: Path, course: Course) -> None:
    for key in keys.values():
        for fault in chain(faults(key), _lesson_faults(key, course)):
            raise QuestionError(f'{declared_in}, question "{key.name}": {fault}.')


def _lesson_faults(key: Key, course: Course) -> Iterator[str]:
    for mistake in key.mistakes.values():
        lesson = mistake["lesson"]
        if lesson and lesson not in [e.name for e in course.syllabus if e.kind == "lesson"]:
            yield f'"{lesson}" is not the name of a lesson in the syllabus'


def _notebook_faults(path: Path, keys: dict[str, Key]) -> Iterator[str]:
    try:
        notebook = nbformat.read(path, as_version=4)
    except (OSError, ValueError, nbformat.ValidationError) as error:
        yield f"this cannot be read as a notebook ({error})"
        return
    name = path.stem
    if notebook.metadata.get("pcacourse", {}).get("exercise") != name:
        yield f'its metadata must hold "pcacourse": {{"exercise": "{name}"}}'
    marker = f"<!-- pca-course exercise: {name} -->"
    if not notebook.cells or not notebook.cells[0].source.startswith(marker):
        yield f"its first cell must start with {marker}"

    cells = {cell.metadata.get("nbgrader", {}).get("grade_id"): cell for cell in notebook.cells}
    for question in keys:
        answer, test = cells.get(question + ANSWER_SUFFIX), cells.get(question)
        if not answer or not answer.metadata.nbgrader.get("solution"):
            yield f'question "{question}" needs an answer cell, with id {question}{ANSWER_SUFFIX}'
        elif not test or not test.metadata.nbgrader.get("grade"):
            yield f'question "{question}" needs a test cell, with id {question}'
        elif test.source.strip() != f'check("{question}")':
            yield f'the test cell of "{question}" must hold check("{question}") and nothing else'
        elif "raises-exception" not in test.metadata.get("tags", []):
            yield f'the test cell of "{question}" needs the tag raises-exception'
    for grade_id, cell in cells.items():
        if grade_id and grade_id not in keys and cell.source.startswith("check("):
            yield f'the test cell "{grade_id}" has no question of that name in questions.py'
    yield from display_faults(notebook.cells)
    for number, cell in enumerate(notebook.cells, 1):
        tags = cell.metadata.get("tags", [])
        if INSTRUCTOR_TAGS.isdisjoint(tags):
            heading = re.match(r"\W*(rubric)\W*$", cell.source.partition("\n")[0], re.IGNORECASE)
            meant = {word.lower().rstrip("s") for word in [*tags, heading[1] if heading else ""]}
            for tag in meant & INSTRUCTOR_TAGS:
                yield f"students would see cell {number}: give it the tag {tag}, spelt just so"


def _settled(path: Path, text: str) -> bytes:
    """The file as it stands if only last digits differ, so that every machine builds the same."""
    try:
        existing = path.read_bytes()
        return existing if _alike(json.loads(existing), json.loads(text)) else text.encode()
    except (FileNotFoundError, ValueError):
        return text.encode()


def _alike(old: Any, new: Any) -> bool:
    if isinstance(old, float) and isinstance(new, float):
        return math.isclose(old, new, rel_tol=1e-6, abs_tol=1e-9)
    if isinstance(old, dict) and isinstance(new, dict):
        return list(old) == list(new) and _alike(list(old.values()), list(new.values()))
    if isinstance(old, list) and isinstance(new, list):
        return len(old) == len(new) and all(map(_alike, old, new))
    return bool(old == new)


class _Complaints(logging.Handler):
    """nbgrader logs the cause of a failure, and raises only "see above"."""

    def __init__(self) -> None:
        super().__init__(logging.ERROR)
        self.last_lines: list[str] = []

    def emit(self, record: logging.LogRecord) -> None:
        if record.getMessage().startswith("Traceback"):
            self.last_lines.append(record.getMessage().strip().splitlines()[-1])


def _generate_assignment(config_file: Path, copy: Path, notebook: Path) -> None:
    if not config_file.is_file():
        raise QuestionError(f"{config_file} does not exist.")
    # The config exports where the solutions are, which no later child of this process should learn.
    environment = dict(os.environ)
    try:
        config = PyFileConfigLoader(str(config_file)).load_config()
    finally:
        os.environ.clear()
        os.environ.update(environment)
    config.CourseDirectory.root = str(copy)
    config.CourseDirectory.assignment_id = notebook.stem
    config.GenerateAssignment.no_database = True
    config.SaveCells.enabled = False

    log, complaints = logging.Logger("build"), _Complaints()
    log.addHandler(complaints)
    try:
        GenerateAssignment(CourseDirectory(config=config), config=config, log=log).start()
    except NbGraderException as error:
        raise QuestionError(f"{notebook}: {' '.join(complaints.last_lines) or error}") from None
