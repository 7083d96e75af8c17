"""The `pca-course` command. Each subcommand imports its own work, so that `--help` is quick."""

import gc
import io
import json
import os
import sys
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from pcacourse.checking.keys import QuestionError
from pcacourse.course import (
    CELL_SECONDS,
    CONTENTS,
    COURSE_VARIABLE,
    SYLLABUS,
    Course,
    CourseError,
    find_course,
)
from pcacourse.files import is_disk_full

if TYPE_CHECKING:
    from pcacourse.learner.own_marks import OwnMarks
    from pcacourse.learner.progress import Progress

FOLDER = click.Path(file_okay=False, path_type=Path)

course_option = click.option(
    "--course",
    type=FOLDER,
    callback=lambda _context, _option, folder: find_course(folder),
    help="Your own copy of the course. [default: the checkout you are in, else the installed one]",
)
browser_option = click.option(
    "--no-browser", is_flag=True, help="Print the address without opening a browser."
)
port_option = click.option(
    "--port",
    type=click.IntRange(0, 65535),
    help="The port to listen on, or 0 for any. [default: the first free one from 8888]",
)
exercises_option = click.option(
    "--exercise",
    "exercises",
    multiple=True,
    metavar="NAME",
    help="Include only this exercise; may be repeated. [default: all]",
)
timeout_option = click.option(
    "--timeout",
    type=click.FloatRange(0, min_open=True),
    default=CELL_SECONDS,
    show_default=True,
    metavar="SECONDS",
    help="How long one cell may run.",
)


class Commands(click.Group):
    """Reports what the user can put right as one sentence."""

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except (CourseError, QuestionError) as error:
            raise click.ClickException(str(error)) from error
        except OSError as error:
            if is_disk_full(error):
                raise click.ClickException(
                    "The disk is full. Make room, and run the command again: nothing is lost."
                ) from error
            if error.filename is None:
                raise
            raise click.ClickException(f"Cannot use {error.filename}: {error.strerror}.") from error

    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(self.commands)


@click.group(cls=Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="pca-course")
def main() -> None:
    """A course on principal component analysis. To begin, run: pca-course start"""
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")  # A Windows pipe has no ✓.
    # jsonschema would spend a second importing this, for a format that no notebook uses.
    sys.modules.setdefault("rfc3987_syntax", None)  # type: ignore[arg-type]
    # At its own threshold, Python searches the libraries for garbage again and again.
    gc.set_threshold(50_000)


@main.command()
@click.argument("folder", type=FOLDER, required=False)
@click.option("--copy-only", is_flag=True, help="Fill the folder, and start no server.")
@browser_option
@port_option
@course_option
def start(
    folder: Path | None, copy_only: bool, no_browser: bool, port: int | None, course: Course
) -> None:
    """Open the course in JupyterLab.

    Your notebooks are kept in FOLDER, by default pca-notebooks in your home folder.
    Nothing that you have changed there is ever overwritten.
    On a JupyterHub, you get a link into the server that you already have.
    """
    from pcacourse.learner.folder import fill, find_workspace
    from pcacourse.server import hub_link, serve

    folder = (folder or find_workspace()).resolve()
    link = None if copy_only else hub_link(folder / CONTENTS)
    changes = fill(folder, course)
    click.echo(f"Your notebooks are in {folder}\n{changes}".rstrip())
    if link:
        click.echo(f"Open {CONTENTS} there, or go to this address on your hub:\n\n    {link}")
    elif not copy_only:
        os.environ[COURSE_VARIABLE] = str(course.root)
        serve(folder, f"/lab/tree/{CONTENTS}", port=port, browser=not no_browser)


@main.command()
@click.argument("notebook", type=click.Path(path_type=Path), required=False)
@click.option("--json", "as_json", is_flag=True, help="Print the result as JSON.")
@timeout_option
@course_option
def check(notebook: Path | None, as_json: bool, timeout: float, course: Course) -> None:
    """Mark your own exercise, or show your progress.

    NOTEBOOK is run as `grade` runs it, and is not changed. With your folder in its place, or with
    nothing, you get a table of your progress and what to do next.
    """
    result: OwnMarks | Progress
    if notebook is None or notebook.is_dir():
        from pcacourse.learner.folder import find_workspace
        from pcacourse.learner.progress import measure

        result = measure(notebook or find_workspace(), course, timeout)
    else:
        from pcacourse.learner.own_marks import mark_file

        result = mark_file(notebook, course, timeout)
    click.echo(json.dumps(result.to_json(), indent=2) if as_json else str(result))


@main.command()
@click.argument("exercise")
@click.argument("question", required=False)
@course_option
def solution(exercise: str, question: str | None, course: Course) -> None:
    """Show a question's worked solution or model answer.

    With no QUESTION, list the exercise's questions.
    """
    from pcacourse.learner.worked import worked_solution

    click.echo(worked_solution(course, exercise, question))


@main.command()
@click.argument("name")
@click.option(
    "--table",
    "table_file",
    type=click.Path(exists=True, dir_okay=False, path_type=Path),
    required=True,
    help="A CSV, text or xlsx file, with a column for each variable. Students get its numbers.",
)
@click.option("--title", help="What the notebook is called. [default: made from NAME]")
@click.option(
    "--leave-out", multiple=True, metavar="COLUMN", help="A column not to use; may be repeated."
)
@click.option(
    "--keep",
    multiple=True,
    metavar="COLUMN",
    help="A column to analyse although it looks like a code or a date; may be repeated.",
)
@click.option(
    "--assessed",
    is_flag=True,
    help="Give each student their own rows, and keep the answers from them until it is marked.",
)
@course_option
def new(**options: Any) -> None:
    """Write and build a whole exercise on your own table."""
    from pcacourse.authoring.new import new_exercise

    click.echo(new_exercise(**options))


@main.command()
@click.argument("notebooks", nargs=-1)
@click.option("--check", "only_check", is_flag=True, help="Write nothing; fail if out of date.")
@course_option
def build(notebooks: tuple[str, ...], only_check: bool, course: Course) -> None:
    """Generate the exercises, and the checks for the lessons' tasks, from solutions/.

    Name some NOTEBOOKS, such as wine or 01_projection, to build only those.
    """
    from pcacourse.authoring import building

    names = notebooks or building.buildable_names(course.root)
    if not names:
        raise CourseError(f"{course.root} has no solutions to build from.")
    listed = {entry.name for entry in course.syllabus}
    for name in names:
        if name not in listed:
            raise CourseError(f"{name} is not listed in {course.root / SYLLABUS}.")
    paths = (building.stale_files if only_check else building.build)(course.root, names)
    for path in paths:
        click.echo(f"{'Out of date:' if only_check else 'Wrote'} {path.relative_to(course.root)}")
    if only_check and paths:
        raise CourseError("These do not match their sources: run pca-course build.")
    click.echo(f"Up to date: {', '.join(names)}.")


@main.command()
@click.argument("folder", type=FOLDER)
@exercises_option
@course_option
def handout(folder: Path, exercises: tuple[str, ...], course: Course) -> None:
    """Write the course for a class, without its solutions."""
    from pcacourse.authoring.handout import make_handout

    make_handout(course, folder, exercises)
    click.echo(f"The handout is in {folder}. There, students run: uv run pca-course start")


@main.command()
@click.argument("folder", type=FOLDER)
@exercises_option
@course_option
def site(folder: Path, exercises: tuple[str, ...], course: Course) -> None:
    """Write the course as a static site that reads offline."""
    from pcacourse.authoring.site import build_site

    build_site(course, folder, exercises)
    click.echo(f"The site begins at {folder / 'index.html'}")


@main.command()
@click.argument("folder", type=FOLDER)
@course_option
def slides(folder: Path, course: Course) -> None:
    """Write a deck of slides for each lesson, to lecture from offline."""
    from pcacourse.authoring.slides.decks import build_slides

    build_slides(course, folder)
    click.echo(f"The decks are listed in {folder / 'index.html'}")


@main.command()
@click.argument("file", type=click.Path(dir_okay=False, path_type=Path))
@click.option(
    "--versions",
    type=click.IntRange(1, 50),
    default=10,
    show_default=True,
    help="How many versions of each numerical question.",
)
@click.option(
    "--seed",
    type=click.IntRange(0, 999_999_999),
    default=0,
    show_default=True,
    help="Another seed gives other numbers.",
)
@course_option
def quiz(file: Path, versions: int, seed: int, course: Course) -> None:
    """Write a question bank, as Moodle XML."""
    from pcacourse.authoring.bank.export import export_bank

    click.echo(export_bank(course, file, versions, seed))


@main.command()
@click.argument("submissions", type=click.Path(exists=True, path_type=Path))
@click.option(
    "--out", type=FOLDER, required=True, metavar="CLASS", help="The class folder, for the marks."
)
@click.option(
    "--sheet",
    type=click.Path(exists=True, dir_okay=False, path_type=Path),
    help="A grade sheet from Canvas, Moodle or Blackboard. A copy is filled in.",
)
@click.option("--column", help="The sheet's column to fill. [default: the one named for it]")
@click.option(
    "--exercise",
    "exercises",
    multiple=True,
    metavar="NAME",
    help="What the download is for; may be repeated. [default: what the class worked on]",
)
@click.option(
    "--student",
    "students",
    multiple=True,
    metavar="[SENDER=]STUDENT",
    help="Whose work this is, where grade cannot tell; may be repeated.",
)
@click.option(
    "--remark",
    is_flag=True,
    help="After an upgrade, mark everyone again by the new questions. Marks may fall.",
)
@click.option(
    "--jobs", type=click.IntRange(1), help="How many notebooks run at once. [default: one a core]"
)
@click.option("--scheduler", metavar="ADDRESS", help="Mark on this Dask cluster.")
@timeout_option
@click.option(
    "--no-isolation", is_flag=True, help="Let students' code read and change whatever you can."
)
@course_option
def grade(**options: Any) -> None:
    """Mark a class.

    SUBMISSIONS is a platform's zip, a folder of students' folders, nbgrader's submitted/, or one
    late notebook. It is only read. Run the command again at any time: it marks what has changed,
    and keeps the marks that you gave by hand.
    """
    require_posix()
    from pcacourse.grading.grade import grade

    source = click.get_current_context().get_parameter_source("course")
    click.echo(grade(**options, course_is_named=source != click.core.ParameterSource.DEFAULT))


@main.command()
@click.argument("folder", metavar="CLASS", type=FOLDER)
@browser_option
@port_option
def review(folder: Path, no_browser: bool, port: int | None) -> None:
    """Mark a class's written answers, one question at a time.

    grades.csv, the feedback pages and any grade sheet follow the marks as you give them.
    """
    require_posix()
    from pcacourse.grading.review.session import review

    click.echo(review(folder, port=port, browser=not no_browser))


@main.command()
@click.argument("root", metavar="CLASS", type=FOLDER)
@click.argument("folder", type=FOLDER)
@click.option("--markers", required=True, metavar="A,B", help="Their names, with commas between.")
@click.option(
    "--overlap",
    type=click.FloatRange(0, 100),
    default=0,
    metavar="PERCENT",
    help="How many of the answers every marker gets, to compare them. [default: none]",
)
def share(root: Path, folder: Path, markers: str, overlap: float) -> None:
    """Give each assistant their part of the written answers, as a page that opens offline."""
    require_posix()
    from pcacourse.grading.review.sharing import share

    click.echo(share(root, folder, [name.strip() for name in markers.split(",")], overlap))


@main.command()
@click.argument("root", metavar="CLASS", type=FOLDER)
@click.argument(
    "files", nargs=-1, required=True, type=click.Path(exists=True, dir_okay=False, path_type=Path)
)
def merge(root: Path, files: tuple[Path, ...]) -> None:
    """Take in the marks that assistants have saved."""
    require_posix()
    from pcacourse.grading.review.sharing import merge

    click.echo(merge(root, files))


@main.command()
@click.argument("folder", metavar="CLASS", type=FOLDER)
@click.argument("student")
@click.argument("other")
def join(folder: Path, student: str, other: str) -> None:
    """Make one student of two rows in a class.

    STUDENT keeps their name, and gets the work and marks of OTHER. Name each as grades.csv does.
    """
    require_posix()
    from pcacourse.grading.mending import join_students

    click.echo(join_students(folder, student, other))


@main.command()
@click.argument("folder", metavar="CLASS", type=FOLDER)
@click.argument("student")
@click.option(
    "--exercise",
    "exercises",
    multiple=True,
    metavar="NAME",
    help="Remove only their work on this; may be repeated.",
)
def remove(folder: Path, student: str, exercises: tuple[str, ...]) -> None:
    """Remove a row that is not a student from a class."""
    require_posix()
    from pcacourse.grading.mending import remove_student

    click.echo(remove_student(folder, student, exercises))


def require_posix() -> None:
    if os.name != "posix":
        raise CourseError("Marking a class does not run on Windows itself. Run it under WSL.")


@main.command("demo-class")
@click.argument("folder", type=FOLDER)
@click.option("--students", type=click.IntRange(1, 10_000), default=20, show_default=True)
@exercises_option
@course_option
def demo_class(folder: Path, students: int, exercises: tuple[str, ...], course: Course) -> None:
    """Make up submissions, to try `grade` on."""
    from pcacourse.grading.demo import demo_class

    names = ", ".join(demo_class(folder, course, students, exercises))
    marks = folder.parent / "class"
    click.echo(f'Handed in: {names}\nNow run: pca-course grade "{folder}" --out "{marks}"')
