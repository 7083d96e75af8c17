"""Read the register of a class folder that an earlier release made."""

import re
from pathlib import Path
from typing import Any

from pcacourse.course import CourseError
from pcacourse.grading.store.people import PARTICIPANT, Person

FORMAT = 2
SHORT_DIGEST = 12


def brought_up_to_date(register: dict[str, Any], root: Path) -> dict[str, Any]:
    """Nothing is written, so a class that is only read stays as it was."""
    if register["format"] > FORMAT:
        raise CourseError(
            f"{root} is a class of format {register['format']}, and this version of pca-course"
            f" reads up to format {FORMAT}. Upgrade pca-course."
        )
    return from_format_1(register, root) if register["format"] == 1 else register


def from_format_1(register: dict[str, Any], root: Path) -> dict[str, Any]:
    """Format 1 knew a student by one platform's key, and kept no history."""
    return register | {
        "releases": dict.fromkeys(register["exercises"], "0.1.0"),
        "sheets": {n: {"given_as": n, "plan": plan} for n, plan in register["sheets"].items()},
        "students": {
            student_id: student_from_format_1(student, root / "originals" / student_id)
            for student_id, student in register["students"].items()
        },
    }


def student_from_format_1(student: dict[str, Any], originals: Path) -> dict[str, Any]:
    platform, shown = student["platform"], student["name"]
    name = shown if platform == "folder" else re.sub(r" \([^()]*\)$", "", shown)
    anonymous = platform == "moodle" and name == "Participant"
    ids = set(Person.known_by(shown, name="" if anonymous else name).ids)
    hand_ins = {}
    for exercise, old in student["hand_ins"].items():
        if platform != "moodle":
            ids.add(f"{platform}:{old['key']}")
        late = [note for note in old["notes"] if note == "Handed in late."]
        versions = [path.stem[-SHORT_DIGEST:] for path in originals.glob(f"{exercise}/*.ipynb")]
        hand_ins[exercise] = old | {
            "key": f"{PARTICIPANT}:{old['key']}" if platform == "moodle" else "",
            "platform": platform,
            "standing": late,
            "late_by": (0, None) if late else None,
            "notes": [note for note in old["notes"] if note not in late],
            "passed_over": sorted(set(versions) - {old["digest"][:SHORT_DIGEST]}),
        }
    return {"name": shown, "ids": sorted(ids), "anonymous": anonymous, "hand_ins": hand_ins}
