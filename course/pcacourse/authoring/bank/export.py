"""Gathering the bank, a category for each lesson, and saying what went into it."""

from collections import Counter
from pathlib import Path
from xml.etree.ElementTree import Element

from pcacourse.authoring.bank import moodle
from pcacourse.authoring.bank.asked import HAS_CONTEXT, asked_in
from pcacourse.authoring.bank.versions import NUMERICAL, versions_of
from pcacourse.course import Course, CourseError, Entry
from pcacourse.files import write_whole

TOP = "PCA"


def export_bank(course: Course, file: Path, versions: int, seed: int) -> str:
    require_replaceable(file)
    elements = [
        element
        for lesson in course.entries("lesson")
        for element in lesson_elements(course, lesson, versions, seed)
    ]
    if not elements:
        raise CourseError(f"The lessons in {course.lessons} have no questions to export.")
    write_whole(file, moodle.document(elements))
    return summary(elements, file)


def require_replaceable(file: Path) -> None:
    if file.exists():
        with file.open("rb") as existing:
            opening = existing.read(200)
        if opening and moodle.SIGNATURE.encode() not in opening:
            raise CourseError(f"{file} exists, and this command did not write it: name a new file.")


def lesson_elements(course: Course, lesson: Entry, versions: int, seed: int) -> list[Element]:
    elements = [moodle.multiple_choice(asked) for asked in asked_in(course.root / lesson.path)]
    for title, draw in NUMERICAL.get(lesson.name, {}).items():
        # In a category of their own, so that a quiz can give each student one at random.
        elements.append(moodle.category(TOP, lesson.label, title))
        for number, version in enumerate(versions_of(draw, versions, seed), 1):
            key = f"{lesson.name}-{draw.__name__}-{seed}-{number}"
            elements.append(moodle.numerical(version, key, f"{title}, version {number:02}"))
    return [moodle.category(TOP, lesson.label), *elements] if elements else []


def summary(elements: list[Element], file: Path) -> str:
    kinds = Counter(element.get("type") for element in elements)
    tags = Counter(tag.text for element in elements for tag in element.iterfind("tags/tag/text"))
    lines = [
        f"Wrote {len(elements) - kinds['category']} questions to {file}: "
        f"{tags['quick question'] + tags['recall']} quick questions, "
        f"{tags['concept test']} from the concept test and {kinds['numerical']} numerical."
    ]
    if tags[HAS_CONTEXT]:
        lines.append(
            f"Quick questions that lean on their lesson open with what they need from it: "
            f'{tags[HAS_CONTEXT]}, tagged "{HAS_CONTEXT}".'
        )
    lines.append("Import it once, as Moodle XML: a second import makes duplicates.")
    return "\n".join(lines)
