"""Principal component analysis: tables in, labelled tables out."""

from pcalib.course_tables import load
from pcalib.filling import fill_missing
from pcalib.hidden_cells import cross_validation_errors
from pcalib.importance import relative_importance
from pcalib.outliers import outlier_distances
from pcalib.parallel import parallel_analysis
from pcalib.pca import PCA, fit
from pcalib.perturbation import add_noise, stability
from pcalib.quality import contributions, cos2
from pcalib.reading import read_table
from pcalib.regression import pcr
from pcalib.resampling import bootstrap
from pcalib.robust import robust_fit
from pcalib.rotation import varimax, varimax_criterion
from pcalib.rules import RULES, components_to_keep, rule_thresholds
from pcalib.selection import r_squared, rankings, stepwise, stepwise_criteria
from pcalib.spreadsheet import write_table
from pcalib.validation import carry_over

__all__ = [
    "PCA",
    "RULES",
    "add_noise",
    "bootstrap",
    "carry_over",
    "components_to_keep",
    "contributions",
    "cos2",
    "cross_validation_errors",
    "fill_missing",
    "fit",
    "load",
    "outlier_distances",
    "parallel_analysis",
    "pcr",
    "r_squared",
    "rankings",
    "read_table",
    "relative_importance",
    "robust_fit",
    "rule_thresholds",
    "stability",
    "stepwise",
    "stepwise_criteria",
    "varimax",
    "varimax_criterion",
    "write_table",
]
