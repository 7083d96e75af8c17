"""`review` serves what marking needs, and nothing that runs a notebook."""

import json
from urllib.error import HTTPError
from urllib.parse import urlsplit
from urllib.request import ProxyHandler, Request, build_opener

import pytest
from nbgrader.server_extensions.formgrader import apihandlers

from made_up_class import MarkedClass, hand_in, make_course, solved
from pcacourse.grading.review.routes import REFUSAL
from tools.lab_server import running


@pytest.fixture(scope="module")
def ask(tmp_path_factory):
    """A signed-in request to a server whose user has switched on JupyterLab and terminals."""
    folder = tmp_path_factory.mktemp("review")
    course = make_course(folder / "course")
    submissions = hand_in(folder / "in", {"ann/apples.ipynb": solved(course)})
    marked = MarkedClass(course, folder / "class").grade(submissions)
    extensions = dict.fromkeys(["jupyterlab", "jupyter_server_terminals", "notebook"], True)
    settings = {"jpserver_extensions": extensions}
    settings["extra_services"] = ["jupyter_server.services.kernels.handlers"]
    (folder / "jupyter_server_config.json").write_text(json.dumps({"ServerApp": settings}))

    with running("review", marked.root, env={"JUPYTER_CONFIG_DIR": str(folder)}) as address:
        server = urlsplit(address)
        signed = {"Authorization": server.query.replace("=", " ")}

        def request(method, path):
            body = None if method == "GET" else b"{}"
            asked = Request(f"http://{server.netloc}{path}", body, signed, method=method)
            try:
                with build_opener(ProxyHandler({})).open(asked) as reply:
                    return reply.status, reply.read().decode()
            except HTTPError as error:
                return error.code, error.read().decode()

        yield request


@pytest.mark.parametrize(
    "line",
    [
        "POST /api/kernels",
        "POST /api/sessions",
        "POST /api/terminals",
        "GET /terminals/websocket/1",
        "GET /lab",
        "GET /notebooks/autograded/ann/apples/apples.ipynb",
        "GET /nbconvert/html/submitted/ann/apples/apples.ipynb",
        "GET /files/submitted/ann/apples/apples.ipynb",
        "PUT /api/contents/nbgrader_config.py",
        # This one would load the nbgrader_config.py of the folder that it is given.
        "GET /formgrader?path=submitted/ann/apples",
        "GET /formgrader/manage_submissions/apples",
        "POST /formgrader/api/submission/apples/ann/autograde",
    ],
)
def test_a_way_to_run_a_notebook_is_refused(ask, line):
    assert ask(*line.split()) == (403, REFUSAL)


def test_of_nbgraders_api_handlers_only_the_flag_may_be_posted_to(ask):
    routes = [route for route, handler in apihandlers.default_handlers if "post" in vars(handler)]
    paths = [route.replace("([^/]+)", "apples") for route in routes]
    answered = [path for path in paths if ask("POST", path) != (403, REFUSAL)]
    assert len(paths) > 5
    assert answered == ["/formgrader/api/submitted_notebook/apples/flag"]


def test_the_pages_for_marking_are_served(ask):
    (notebook,) = json.loads(ask("GET", "/formgrader/api/submitted_notebooks/apples/apples")[1])
    submission = f"/formgrader/submissions/{notebook['id']}"
    pages = ["/", "/formgrader/manage_students/ann", submission, f"{submission}/next_incorrect"]
    assert [ask("GET", page)[0] for page in pages] == [200] * 4
    assert ask("GET", f"{submission}/apples.ipynb")[0] == 403
    assert "flagged" in ask("POST", f"/formgrader/api/submitted_notebook/{notebook['id']}/flag")[1]


def test_formgraders_utils_js_defines_the_link_to_that_we_replace(ask):
    script = ask("GET", "/formgrader/static/js/utils.js")[1]
    assert script.index("var linkTo =") < script.index("\nlinkTo =")
