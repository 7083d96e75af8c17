"""Still figures. Each takes and returns matplotlib axes."""

from pcalib.plots.notebook import use_style

__all__ = ["use_style"]
