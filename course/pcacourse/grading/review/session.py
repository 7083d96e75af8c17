"""`pca-course review`: serve the marking page, and keep the class's outputs up to date."""

import contextlib
import os
import threading
from pathlib import Path

from pcacourse.course import CourseError
from pcacourse.grading.reports.publishing import publish
from pcacourse.grading.review.routes import ReviewServer
from pcacourse.grading.store.classroom import Classroom, check_is_class, locked
from pcacourse.server import serve

FORMGRADER = "nbgrader.server_extensions.formgrader"
SECONDS_BETWEEN_UPDATES = 2


def review(root: Path, *, port: int | None, browser: bool) -> str:
    """Serve until interrupted, and return the summary."""
    check_is_class(root, or_empty=False)
    classroom = Classroom(root)
    print(refresh(classroom.root), end="\n\n")  # The policy may have changed, or have a fault.
    os.chdir(classroom.root)  # Formgrader reads the nbgrader_config.py that is there.
    stop = threading.Event()
    watcher = threading.Thread(target=keep_up_to_date, args=(classroom, stop))
    watcher.start()
    try:
        serve(
            classroom.root,
            "/marking",
            port=port,
            browser=browser,
            extensions=[FORMGRADER],
            kind=ReviewServer,
        )
    finally:
        stop.set()
        watcher.join()
    return refresh(classroom.root)


def refresh(root: Path, *, is_read: bool = True) -> str:
    with locked(root) as classroom:
        return publish(classroom, [], is_read=is_read)


def keep_up_to_date(classroom: Classroom, stop: threading.Event) -> None:
    """So grades.csv has every mark, even if the terminal is simply closed."""
    published = None
    while not stop.wait(SECONDS_BETWEEN_UPDATES):
        # While `grade` has the class, or a spreadsheet has a file open, try again later.
        with contextlib.suppress(CourseError, OSError):
            if (changed := classroom.gradebook.stat().st_mtime_ns) != published:
                refresh(classroom.root, is_read=False)
                published = changed
