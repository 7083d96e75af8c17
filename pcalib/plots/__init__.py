"""Still figures. Each takes and returns matplotlib axes."""

from pcalib.plots.columns import correlation_heatmap, pairs
from pcalib.plots.distances import outlier_map
from pcalib.plots.notebook import use_style
from pcalib.plots.planes import biplot, correlation_circle, scores
from pcalib.plots.tiles import mosaic
from pcalib.plots.variables import intervals, loadings
from pcalib.plots.variance import scree

__all__ = [
    "biplot",
    "correlation_circle",
    "correlation_heatmap",
    "intervals",
    "loadings",
    "mosaic",
    "outlier_map",
    "pairs",
    "scores",
    "scree",
    "use_style",
]
