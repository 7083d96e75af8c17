"""The page that the course opens on, made from the syllabus."""

from nbformat import NotebookNode
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook

from pcacourse.course import Course
from pcacourse.overview import overview

KERNEL = {"name": "python3", "display_name": "Python 3 (ipykernel)", "language": "python"}

PROGRESS = """\
## How far have you come?

Save your notebooks, then click the cell below and press **Shift+Enter**. It counts the lessons'
tasks that you have got right, marks each exercise afresh and says what to do next. Everything in
this folder is yours to change: to get a clean copy of a notebook, rename yours and run
`pca-course start` again."""


def contents_page(course: Course) -> NotebookNode:
    cells = [
        new_markdown_cell(overview(course), id="overview"),
        new_markdown_cell(PROGRESS, id="about-progress"),
        new_code_cell("from pcacourse import progress\n\nprogress()", id="progress"),
    ]
    return new_notebook(cells=cells, metadata={"kernelspec": KERNEL})
