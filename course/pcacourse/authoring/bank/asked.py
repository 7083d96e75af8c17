"""The quick questions and the concept test, read from a lesson without running it."""

import ast
import re
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from string import ascii_uppercase
from typing import Any

from nbformat import NotebookNode

from pcacourse.authoring.bank.kinds import MultipleChoice
from pcacourse.course import CourseError
from pcacourse.notebooks.parsing import Unreadable, read_notebook
from pcalib.widgets.quiz import QuickQuestion, predict, quick_question
from pcalib.widgets.self_test import Item, SelfTest

MAKERS: dict[str, Callable[..., Any]] = {
    "quick_question": quick_question,
    "predict": predict,
    "SelfTest": SelfTest,
    "Item": Item,
}
MARKED = ("quick_question", "SelfTest")
# A question that leans on its lesson says what it needs under this key, in its cell's metadata.
CONTEXT = "context"
HAS_CONTEXT = "context added"


def asked_in(path: Path) -> list[MultipleChoice]:
    questions: list[MultipleChoice] = []
    for number, cell in enumerate(read_lesson(path).cells, 1):
        try:
            questions.extend(asked_by(cell, path.stem))
        except (TypeError, ValueError, AttributeError) as error:
            raise CourseError(
                f"The question in cell {number} of {path} cannot be read: {error}"
            ) from error
    return questions


def read_lesson(path: Path) -> NotebookNode:
    try:
        return read_notebook(path)
    except Unreadable as error:
        raise CourseError(f"{path} {error}.") from error


def questions_in(cell: NotebookNode, makers: Sequence[str]) -> list[Any]:
    """What the cell's calls of these `makers` would give."""
    if cell.cell_type != "code" or not re.search(rf"\b({'|'.join(makers)})\s*\(", cell.source):
        return []
    try:
        return [value_of(n) for n in ast.walk(ast.parse(cell.source)) if called(n) in makers]
    except (SyntaxError, TypeError, AttributeError) as error:
        raise ValueError(error) from error


def asked_by(cell: NotebookNode, lesson: str) -> Iterator[MultipleChoice]:
    for number, made in enumerate(questions_in(cell, MARKED), 1):
        key = f"{lesson}-{cell.id}" + (f"-{number}" if number > 1 else "")
        if isinstance(made, SelfTest):
            yield from from_test(made, key)
        else:
            yield from_quick_question(made, key, cell.metadata.get(CONTEXT, ""))


def called(node: ast.AST) -> str:
    return ast.unparse(node.func).rpartition(".")[2] if isinstance(node, ast.Call) else ""


def value_of(node: ast.AST) -> Any:
    if isinstance(node, ast.Call) and called(node) in MAKERS:
        named = {str(keyword.arg): value_of(keyword.value) for keyword in node.keywords}
        return MAKERS[called(node)](*map(value_of, node.args), **named)
    if isinstance(node, ast.List):
        return [value_of(element) for element in node.elts]
    try:
        return ast.literal_eval(node)
    except ValueError as error:
        raise ValueError(f"write out {ast.unparse(node)} in full, as plain text.") from error


def from_quick_question(asked: QuickQuestion, key: str, context: str) -> MultipleChoice:
    return MultipleChoice(
        id=key,
        name=f"{asked.heading}: {asked.question}",
        text=f"{context}\n\n{asked.question}".strip(),
        options=asked.options,
        right=list(asked.options)[ascii_uppercase.index(asked.right)],
        tags=[asked.heading.lower(), *([HAS_CONTEXT] if context else [])],
    )


def from_test(test: SelfTest, key: str) -> Iterator[MultipleChoice]:
    for number, item in enumerate(test.items, 1):
        yield MultipleChoice(
            id=f"{key}-item-{number}",
            name=f"Question {number:02}: {item.question}",
            text=item.question,
            options=dict.fromkeys(item.options, f"{item.why} ({test.lessons[item.lesson]})"),
            right=item.options[ascii_uppercase.index(item.right)],
            tags=["concept test"],
        )
