"""Seven rules for how many components to keep."""

import numpy as np
import pandas as pd

from pcalib.hidden_cells import cross_validation_errors
from pcalib.inputs import check_choice, check_share
from pcalib.parallel import parallel_analysis
from pcalib.pca import PCA, check_fitted

THRESHOLD_RULES = ("kaiser", "jolliffe", "broken_stick", "parallel")
RULES = (
    "proportion",
    "kaiser",
    "jolliffe",
    "elbow",
    "broken_stick",
    "parallel",
    "cross_validation",
)
# Rounding must not decide a tie, such as a variance of exactly 1 under Kaiser's rule.
SLACK = 1e-12


def components_to_keep(pca: PCA, rule: str, *, threshold: float = 0.8, seed: int | None = 0) -> int:
    """Count the components that a rule keeps, out of all that the table has.

    - "proportion": the fewest that together reach `threshold` of the variance.
    - "elbow": those before the scree plot's elbow, the point farthest below the straight line
      from its first point to its last.
    - "cross_validation": the number that predicts hidden cells best.
    - "kaiser", "jolliffe", "broken_stick", "parallel": those before the first that fails to
      beat its value in `rule_thresholds`.

    >>> from pcalib import fit, load
    >>> pca = fit(load("food_groups"), scale=True)
    >>> components_to_keep(pca, "proportion", threshold=0.9), components_to_keep(pca, "kaiser")
    (4, 3)
    """
    check_fitted(pca)
    check_choice("rule", rule, RULES)
    variances = pca.all_variances.to_numpy()
    if rule == "proportion":
        check_share("threshold", threshold)
        return int((variances.cumsum() / variances.sum() < threshold - SLACK).sum()) + 1
    if rule == "elbow":
        line = np.linspace(variances[0], variances[-1], len(variances))
        return max(int((line - variances).argmax()), 1)
    if rule == "cross_validation":
        errors = cross_validation_errors(pca, seed=seed).to_numpy()
        return int((errors <= errors.min() + 1e-9 * errors[0]).argmax())
    return leading_above(pca, rule_thresholds(pca, rule, seed=seed))


def leading_above(pca: PCA, thresholds: pd.Series) -> int:
    """Count the components before the first that fails to beat its threshold."""
    beats = pca.all_variances.to_numpy() > thresholds.to_numpy() * (1 + SLACK)
    return int(beats.cumprod().sum())


def rule_thresholds(pca: PCA, rule: str, *, seed: int | None = 0) -> pd.Series:
    """Give the variance that each component has to beat.

    - "kaiser": that of an average variable, which is 1 when the columns are centred and scaled.
    - "jolliffe": 0.7 of that.
    - "broken_stick": the expected pieces, longest first, of the total broken at random.
    - "parallel": the 95th percentile of `parallel_analysis`.

    >>> from pcalib import fit, load
    >>> pca = fit(load("food_groups"), scale=True)
    >>> rule_thresholds(pca, "broken_stick").head(3).round(2).tolist()
    [2.72, 1.72, 1.22]
    """
    check_choice("rule", rule, THRESHOLD_RULES)
    total, count = pca.all_variances.sum(), len(pca.all_variances)
    if rule == "parallel":
        thresholds = np.quantile(parallel_analysis(pca, seed=seed), 0.95, axis=0)
    elif rule == "broken_stick":
        thresholds = total / count * np.cumsum(1 / np.arange(count, 0, -1))[::-1]
    else:
        thresholds = total / pca.table.shape[1] * (1 if rule == "kaiser" else 0.7)
    return pd.Series(thresholds, pca.all_variances.index, name=rule)
