"""What each code cell puts before the class: an exhibit, a question, or nothing."""

from nbformat import NotebookNode

from pcacourse.authoring.bank.asked import questions_in
from pcacourse.authoring.recorder import is_task
from pcacourse.authoring.slides.cues import Cues
from pcacourse.authoring.slides.exhibits import Exhibit, exhibit_of
from pcacourse.authoring.slides.prose import TRY_IT
from pcalib.widgets.quiz import Prediction, QuickQuestion

Shown = Exhibit | Prediction | QuickQuestion


def shown_by(cues: Cues) -> list[Shown]:
    cell = cues.cell
    if cell.cell_type != "code" or is_task(cell):
        return []
    # A model has a `predict` too, so ours must open its cell.
    maker = "predict" if cell.source.startswith("predict(") else "quick_question"
    try:
        if asked := questions_in(cell, [maker]):
            return asked
    except ValueError as error:
        cues.faults.append(f"its question has no slide, since it cannot be read: {error}")
        return []
    exhibit = exhibit_of(cell, cues)
    return [exhibit] if exhibit else []


def next_shown(cells: list[NotebookNode], shown: list[list[Shown]]) -> Shown | None:
    """What comes next, unless more prose comes first."""
    for cell, each in zip(cells, shown, strict=True):
        if each:
            return each[0]
        if cell.cell_type == "markdown" and not cell.source.startswith(TRY_IT):
            break
    return None
