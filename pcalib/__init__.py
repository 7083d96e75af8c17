"""Principal component analysis: tables in, labelled tables out."""

from pcalib.course_tables import load
from pcalib.pca import PCA, fit

__all__ = ["PCA", "fit", "load"]
