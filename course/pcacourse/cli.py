"""The `pca-course` command. Each subcommand imports its own work, so that `--help` is quick."""

import os
from pathlib import Path
from typing import Any

import click

from pcacourse.layout import COURSE_VARIABLE, Course, CourseError, find_course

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


class Commands(click.Group):
    """Reports what the user can put right as one sentence."""

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except CourseError as error:
            raise click.ClickException(str(error)) from error
        except OSError as error:
            if error.filename is None:
                raise
            raise click.ClickException(f"Cannot use {error.filename}: {error.strerror}.") from error

    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(self.commands)


@click.group(cls=Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="pca-course")
def main() -> None:
    """A course on principal component analysis. To begin, run: pca-course start"""


@main.command()
@click.argument("folder", type=FOLDER, required=False)
@browser_option
@port_option
@course_option
def start(folder: Path | None, no_browser: bool, port: int | None, course: Course) -> None:
    """Open the course in JupyterLab.

    Your notebooks are kept in FOLDER, by default pca-notebooks in your home folder.
    Nothing that you have changed there is ever overwritten.
    """
    from pcacourse.contents import CONTENTS
    from pcacourse.server import serve
    from pcacourse.workspace import fill, find_workspace

    folder = (folder or find_workspace()).resolve()
    changes = fill(folder, course)
    click.echo(f"Your notebooks are in {folder}\n{changes}".rstrip())
    os.environ[COURSE_VARIABLE] = str(course.root)
    serve(folder, f"/lab/tree/{CONTENTS}", port=port, browser=not no_browser)
