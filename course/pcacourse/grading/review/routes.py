"""What the review server answers. It is for reading and marking, and never runs a notebook."""

import re
from pathlib import Path
from typing import Any

from jupyter_server.serverapp import ServerApp
from nbgrader.server_extensions.formgrader.handlers import static_path
from tornado.httputil import HTTPServerRequest
from tornado.routing import Matcher, Rule
from tornado.web import RequestHandler

from pcacourse.grading.review.handlers import Desk, Marking

# All else is refused, so neither a new nbgrader nor the user's Jupyter settings can add a way to
# run students' code. Formgrader's converters all answer to POST.
OPEN = {
    "GET": r"""
        /? | /marking | /login | /logout | /favicon\.ico | /static/.*
        | /formgrader/(api|static|fonts|gradebook|manage_students|submissions/components)(/.*)?
        | /formgrader/submissions/\w+(/(next|prev)(_incorrect)?)?/?
    """,
    "PUT": r"/marking | /formgrader/api/(grade|comment|student)/[^/]+",
    "POST": r"/login | /formgrader/api/submitted_notebook/\w+/flag",
}
REFUSAL = (
    "pca-course review is only for reading and marking: it runs no notebook, since that would run "
    "students' code without isolation. To mark work again, run pca-course grade.\n"
)


class NotOpen(Matcher):
    def __init__(self, base_url: str) -> None:
        self.prefix = base_url.rstrip("/")

    def match(self, request: HTTPServerRequest) -> dict[str, Any] | None:
        pattern, path = OPEN.get(request.method or ""), request.path.removeprefix(self.prefix)
        return None if pattern and re.fullmatch(pattern, path, re.VERBOSE) else {}


class Refusal(RequestHandler):
    def check_xsrf_cookie(self) -> None:
        """Nothing is changed here, and everyone should be told why."""

    def prepare(self) -> None:
        self.set_status(403)
        self.set_header("Content-Type", "text/plain; charset=utf-8")
        self.finish(REFUSAL)


class SharedScript(RequestHandler):
    """The script that every Formgrader page loads, and after it ours, which drops dead links."""

    def get(self) -> None:
        scripts = Path(static_path, "js", "utils.js"), Path(__file__).with_name("dead_links.js")
        self.set_header("Content-Type", "text/javascript; charset=utf-8")
        self.finish(b";\n".join(script.read_bytes() for script in scripts))


class ReviewServer(ServerApp):
    default_services = ("auth",)  # type: ignore[assignment]

    def init_webapp(self) -> None:
        """No extension has added its routes yet, so these come before them all."""
        super().init_webapp()
        # nbgrader complains at each request that its exchange is missing. Marking needs none.
        self.log.addFilter(lambda record: "Unwritable directory" not in record.getMessage())
        script = rf"{self.base_url}formgrader/static/js/utils\.js"
        marking = f"{self.base_url}marking", Marking, {"desk": Desk(Path(self.root_dir))}
        self.web_app.add_handlers(
            ".*", [Rule(NotOpen(self.base_url), Refusal), (script, SharedScript), marking]
        )
