"""Keep a grade sheet in the class, without losing an earlier one of the same name."""

from itertools import count
from pathlib import Path

from pcacourse.files import write_whole
from pcacourse.grading.intake.platforms import read_sheet
from pcacourse.grading.intake.sheet import Sheet
from pcacourse.grading.store.classroom import Classroom, KeptSheet


def keep_sheet(classroom: Classroom, sheet: Sheet, plan: dict[str, list[str]]) -> None:
    """A fresh download of a sheet replaces it. Another of its name is renamed for its work."""
    name, data = sheet.grid.name, sheet.grid.data
    fresh = KeptSheet(name, plan)
    for stored, kept in list(classroom.sheets.items()):
        path = classroom.sheet_path(stored)
        if kept.given_as == name and is_replaced(kept, read_sheet(path), sheet, plan):
            del classroom.sheets[stored]
            classroom.filled_path(stored).unlink(missing_ok=True)
            if path.read_bytes() == data:  # Not fresh: the platform may have moved on from it.
                fresh.told = kept.told
        elif stored == name:
            renamed = spare_name(classroom, kept)
            write_whole(classroom.sheet_path(renamed), path.read_bytes())
            classroom.sheets[renamed] = classroom.sheets.pop(stored)
    classroom.save()  # So that no plan is ever paired with another sheet's cells.
    write_whole(classroom.sheet_path(name), data)
    classroom.sheets[name] = fresh


def is_replaced(kept: KeptSheet, old: Sheet, new: Sheet, plan: dict[str, list[str]]) -> bool:
    """It is for the same work, and not for another section of the class."""
    ours, theirs = ({s for each in p.values() for s in each} for p in (plan, kept.plan))
    ids = [
        {id_ for line in sheet.lines.values() for id_ in line.person.ids if id_[:5] != "name:"}
        for sheet in (old, new)
    ]
    same_columns = old.platform == "moodle" or set(kept.plan) <= set(plan) or theirs <= ours
    return bool(ours & theirs) and same_columns and 2 * len(ids[0] & ids[1]) > len(ids[0])


def spare_name(classroom: Classroom, kept: KeptSheet) -> str:
    given = Path(kept.given_as)
    stem = "-".join([given.stem, *(sitting for each in kept.plan.values() for sitting in each)])
    names = (f"{stem}{f' ({number})' * (number > 1)}{given.suffix}" for number in count(1))
    return next(name for name in names if name not in classroom.sheets)
