import sys

import pytest

collect_ignore_glob = [] if sys.platform == "linux" else ["test_*.py"]


@pytest.fixture(scope="session")
def course(tmp_path_factory):
    from made_up_class import make_course

    return make_course(tmp_path_factory.mktemp("own course"))


@pytest.fixture
def marked(course, tmp_path):
    from made_up_class import MarkedClass

    return MarkedClass(course, tmp_path / "our cläss")
