"""Principal component analysis: tables in, labelled tables out."""

from pcalib.files.course_tables import load
from pcalib.files.reading import read_table
from pcalib.files.writing import write_table
from pcalib.filling import fill_missing
from pcalib.interpretation import (
    contributions,
    cos2,
    supplementary_correlations,
    varimax,
    varimax_criterion,
    varimax_factors,
)
from pcalib.outliers import outlier_distances, robust_fit
from pcalib.pca import PCA, fit
from pcalib.regression import pcr
from pcalib.resampling import bootstrap
from pcalib.rules import (
    RULES,
    components_to_keep,
    cross_validation_errors,
    parallel_analysis,
    rule_thresholds,
)
from pcalib.selection import r_squared, rankings, relative_importance, stepwise, stepwise_criteria
from pcalib.trust import add_noise, carry_over, stability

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
    "supplementary_correlations",
    "varimax",
    "varimax_criterion",
    "varimax_factors",
    "write_table",
]
