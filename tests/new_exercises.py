"""A course with nothing in it but what `pca-course new` needs, and ways to try what it writes."""

import contextlib
import io
import json
import shutil
from functools import cache

import nbformat

from pcacourse.authoring.new import new_exercise
from pcacourse.checking.collecting import collect
from pcacourse.checking.judging import judge
from pcacourse.course import CONTENTS, SYLLABUS, Course, installed_course
from pcacourse.notebooks.matching import grade_id, is_display_only

DATASETS = installed_course().root / "datasets"


def empty_course(root):
    real, course = installed_course(), Course(root)
    shutil.copytree(real.solutions / "template", course.solutions / "template")
    shutil.copy(real.solutions / "common.py", course.solutions)
    course.nbgrader_config.parent.mkdir()
    shutil.copy(real.nbgrader_config, course.nbgrader_config)
    shutil.copy(real.root / SYLLABUS, root / SYLLABUS)
    (root / CONTENTS).write_text("")
    return course


@cache
def assessed_course(base):
    """It has the exercise `exam`. Building takes seconds, so the tests of one run share it."""
    course = empty_course(base / "assessed course")
    new_exercise("exam", DATASETS / "wine.csv", course, assessed=True)
    return Course(course.root)


def cells_of(path):
    return nbformat.read(path, as_version=4).cells


def run(path, keys, **sources):
    """The verdicts and the variables of a notebook, with some of its cells replaced."""
    namespace, verdicts = {}, {}
    with contextlib.chdir(path.parent), contextlib.redirect_stdout(io.StringIO()):
        for cell in cells_of(path):
            if key := keys.get(grade_id(cell)):
                collected = json.loads(json.dumps(collect(key.request(), namespace)))
                verdicts[key.name] = judge(key, collected)
            elif cell.cell_type == "code" and not is_display_only(cell):
                exec(sources.get(cell.id, cell.source).replace("plots.use_style()", ""), namespace)
    return verdicts, namespace


def statuses(verdicts):
    return {name: verdict.status for name, verdict in verdicts.items()}
