import sys

import pytest

collect_ignore_glob = [] if sys.platform == "linux" else ["test_*.py"]


@pytest.fixture(scope="session")
def course(tmp_path_factory):
    from made_up_class import make_course

    return make_course(tmp_path_factory.mktemp("own course"))


@pytest.fixture(scope="session")
def work(course):
    """Notebooks by the automatic points that they earn, as work[8] or work[5, "figs"]."""
    from made_up_class import BY_ROW, solved

    slips = {8: {}, 7: {"count": "count = 2"}, 5: {"centre": BY_ROW}}
    slips[4] = slips[7] | slips[5]
    notebooks = {
        (points, name): solved(course, name, **answers)
        for points, answers in slips.items()
        for name in ("apples", "figs")
    }
    return notebooks | {points: notebooks[points, "apples"] for points in slips}


@pytest.fixture
def marked(course, tmp_path):
    from made_up_class import MarkedClass

    return MarkedClass(course, tmp_path / "our cläss")
