"""A student's nbgrader on the hub, which hands in the exercises where `start` put them."""

from pathlib import Path

c = get_config()  # noqa: F821

c.CourseDirectory.course_id = "pca"
c.Exchange.root = str(Path(__file__).resolve().with_name("exchange"))
c.Exchange.assignment_dir = str(Path.home() / "pca-notebooks" / "exercises")
