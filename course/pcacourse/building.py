"""Generating exercises/ from solutions/."""

import json
import logging
import math
import os
import shutil
from collections.abc import Iterator, Sequence
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any
from unittest.mock import patch

import nbformat
from nbgrader.converters import GenerateAssignment, NbGraderException
from nbgrader.coursedir import CourseDirectory
from traitlets.config import PyFileConfigLoader

from pcacourse.checking.auditing import faults
from pcacourse.checking.keys import VISIBLE_FILE, Key, QuestionError, visible_json
from pcacourse.checking.loading import load_keys
from pcacourse.checking.releasing import ANSWER_SUFFIX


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


def _changes(root: Path, names: Sequence[str]) -> dict[Path, bytes]:
    changes = {}
    for name in names or exercise_names(root):
        for path, contents in _generate(root, name):
            # Git on Windows may check text out with other line endings.
            if not path.is_file() or _unix(path.read_bytes()) != _unix(contents):
                changes[path] = contents
    return changes


def _unix(contents: bytes) -> bytes:
    return contents.replace(b"\r\n", b"\n")


def _generate(root: Path, name: str) -> Iterator[tuple[Path, bytes]]:
    """Every generated file of one exercise. They are made in a copy, so a fault changes nothing."""
    source = root / "solutions" / name
    keys = load_keys(source)
    for key in keys.values():
        for fault in faults(key):
            raise QuestionError(f'{source / "questions.py"}, question "{key.name}": {fault}.')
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
        for path in sorted((copy / "exercises").rglob("*")):
            if path.is_file():
                yield root / path.relative_to(copy), path.read_bytes()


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


def _settled(path: Path, text: str) -> bytes:
    """The file as it stands if only last digits differ, so that every machine builds the same."""
    try:
        existing = path.read_bytes()
        return existing if _alike(json.loads(existing), json.loads(text)) else text.encode()
    except (FileNotFoundError, ValueError):
        return text.encode()


def _alike(old: Any, new: Any) -> bool:
    if isinstance(old, float) and isinstance(new, float):
        both_missing = math.isnan(old) and math.isnan(new)
        return both_missing or math.isclose(old, new, rel_tol=1e-6, abs_tol=1e-9)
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
    with patch.dict(os.environ):
        config = PyFileConfigLoader(str(config_file)).load_config()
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
