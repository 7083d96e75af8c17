"""Live figures and quick questions for notebooks.

`engine` holds the machinery; each other module holds the figures of one subject.
"""

from pcalib.widgets.quiz import predict, quick_question

__all__ = ["predict", "quick_question"]
