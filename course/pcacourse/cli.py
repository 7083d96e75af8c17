"""The `pca-course` command. Each subcommand imports its own work, so that `--help` is quick."""

from pathlib import Path
from typing import Any

import click

from pcacourse.layout import CourseError, find_course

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
    type=click.IntRange(1, 65535),
    help="The port to listen on. [default: the first free one from 8888]",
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
