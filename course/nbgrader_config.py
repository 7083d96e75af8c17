"""Stock nbgrader, pointed at this course: `JUPYTER_CONFIG_PATH=course nbgrader COMMAND`."""

import os
from pathlib import Path

from nbgrader.converters import GenerateAssignment
from nbgrader.preprocessors import ClearSolutions

from pcacourse.checking.cells import SOLUTIONS_VARIABLE
from pcacourse.checking.releasing import PrivateRelease, StudentCopy, gradebook_address

c = get_config()  # noqa: F821
course = Path(__file__).resolve().parent

c.CourseDirectory.course_id = "pca"
c.CourseDirectory.root = str(course.parent)
c.CourseDirectory.source_directory = "solutions"
c.CourseDirectory.release_directory = "exercises"
c.CourseDirectory.submitted_directory = str(Path("course", "submitted"))
c.CourseDirectory.autograded_directory = str(Path("course", "autograded"))
c.CourseDirectory.feedback_directory = str(Path("course", "feedback"))
c.CourseDirectory.db_url = gradebook_address(course / "gradebook.db")

# Only its owner can enter the exchange. On a shared server, give it to the class's group.
c.Exchange.root = str(course / "exchange")
c.Exchange.cache = str(course / "exchange_cache")
c.ExchangeFactory.release_assignment = PrivateRelease

# Students must not get questions.py. Ignoring it hides it from autograde too, hence the variable.
c.CourseDirectory.ignore = [
    ".ipynb_checkpoints",
    "*.pyc",
    "__pycache__",
    "feedback",
    "questions.py",
]
os.environ[SOLUTIONS_VARIABLE] = str(course.parent / "solutions")

steps = list(GenerateAssignment.preprocessors.default())
steps.insert(steps.index(ClearSolutions) + 1, StudentCopy)
c.GenerateAssignment.preprocessors = steps
c.ClearSolutions.text_stub = "YOUR ANSWER HERE. Double-click this line to replace it."
