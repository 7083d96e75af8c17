"""A student's server on the hub: the course's settings, and none of a lecturer's tools."""

from pcacourse.course import installed_course
from pcacourse.server import COURSE_OPTIONS

c = get_config()  # noqa: F821

if installed_course().solutions.exists():
    raise SystemExit(
        f"Students could read {installed_course().solutions}. "
        "Install a handout in the hub's environment, in place of the whole course."
    )

for option, value in COURSE_OPTIONS.items():
    section, name = option.split(".")
    c[section][name] = value

c.ServerApp.jpserver_extensions = {
    f"nbgrader.server_extensions.{tool}": False
    for tool in ("formgrader", "course_list", "validate_assignment")
}
