"""The line of an assessed exercise in which a student types their ID."""

import ast
import re
from contextlib import suppress

from nbformat import NotebookNode

from pcacourse.checking.drawing import ID_VARIABLE, spelt_id

ASSIGNMENT = re.compile(rf"^{ID_VARIABLE} *(?:: *str *)?= *(.{{1,300}})$", re.MULTILINE)


def typed_id(notebook: NotebookNode) -> str:
    """It is read, not run, so no code can show the marker one ID and be judged by another."""
    found = ""
    for cell in notebook.cells:
        for value in ASSIGNMENT.findall(cell.source):
            with suppress(ValueError, SyntaxError, TypeError):
                found = spelt_id(ast.literal_eval(value)) or found
    return found


def differ_only_in_id(*notebooks: NotebookNode) -> bool:
    """They are one piece of assessed work, whatever their outputs and empty cells."""
    texts = ["\n".join(cell.source for cell in notebook.cells) for notebook in notebooks]
    rests = {tuple(filter(str.strip, ASSIGNMENT.sub("", text).splitlines())) for text in texts}
    return len(rests) == 1 and any(map(ASSIGNMENT.search, texts))
