"""Principal component analysis: tables in, labelled tables out."""

from pcalib.course_tables import load

__all__ = ["load"]
