"""How many components to keep: rules of thumb, two tests against noise, and hidden cells."""

import numpy as np
import pandas as pd

from pcalib._numerics.folds import refits
from pcalib._numerics.inputs import Array, check_choice, check_count, check_share
from pcalib._numerics.shuffling import LARGE, Shuffler
from pcalib.pca import PCA, check_fitted

THRESHOLD_RULES = ("kaiser", "jolliffe", "broken_stick", "parallel")
RULES = (
    "proportion",
    "kaiser",
    "jolliffe",
    "elbow",
    "broken_stick",
    "parallel",
    "sequential",
    "cross_validation",
)
# Rounding must not decide a tie, such as a variance of exactly 1 under Kaiser's rule.
SLACK = 1e-12
NOISE_LEVEL = 0.95
# A large table gets fewer shuffles, as many as so many multiplications allow: in all for parallel
# analysis, and at each step for the sequential test.
BUDGET, STEP_BUDGET = 1e10, 1.5e8
FEWEST_SHUFFLES, MOST_SHUFFLES = 19, 200


def components_to_keep(pca: PCA, rule: str, *, threshold: float = 0.8, seed: int | None = 0) -> int:
    """Count the components that a rule keeps, out of all that the table has.

    - "proportion": the fewest that together reach `threshold` of the variance.
    - "elbow": those before the scree plot's elbow, the point farthest below the straight line
      from its first point to its last.
    - "cross_validation": the number that predicts hidden cells best.
    - "sequential": those before the first that takes no more of what the earlier ones leave than
      it would if that were shuffled. Unlike "parallel", it sees past a large first component.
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
    if rule == "sequential":
        return _sequential_count(pca, seed)
    if rule == "parallel":
        return _parallel_count(pca, seed)
    return leading_above(pca, rule_thresholds(pca, rule))


def leading_above(pca: PCA, thresholds: pd.Series | Array) -> int:
    """Count the components before the first that fails to beat its threshold."""
    beats = pca.all_variances.to_numpy()[: len(thresholds)] > np.asarray(thresholds) * (1 + SLACK)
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
        thresholds = _noise_thresholds(pca, count, seed)
    elif rule == "broken_stick":
        thresholds = total / count * np.cumsum(1 / np.arange(count, 0, -1))[::-1]
    else:
        thresholds = total / pca.table.shape[1] * (1 if rule == "kaiser" else 0.7)
    return pd.Series(thresholds, pca.all_variances.index, name=rule)


def parallel_analysis(
    pca: PCA, simulations: int = 200, seed: int | None = 0, *, noise: str = "shuffled"
) -> pd.DataFrame:
    """Give the component variances of many shuffled copies of the table, one copy to a row.

    Each column is shuffled by itself, which keeps its shape and undoes its correlations (Buja and
    Eyuboglu, 1992). `noise="normal"` draws Horn's normal columns instead, and so takes a long
    tail's accidents for a component.

    >>> from pcalib import fit, load
    >>> noise = parallel_analysis(fit(load("food_groups"), scale=True))
    >>> noise.shape, round(float(noise["PC1"].mean()), 1)
    ((200, 8), 1.9)
    """
    check_count("simulations", simulations, 1, 1_000_000)
    check_choice("noise", noise, ("shuffled", "normal"))
    components = pca.all_variances.index
    shuffler = Shuffler(pca.recipe, seed, normal=noise == "normal")
    variances = shuffler.variances(len(components), simulations)
    return pd.DataFrame(variances, columns=components).rename_axis("simulation")


def cross_validation_errors(pca: PCA, folds: int = 10, seed: int | None = 0) -> pd.Series:
    """Give the mean squared error, in the units of X, of predicting hidden cells from k components.

    Whole rows are held out, and the analysis is repeated without them. Then each of their cells is
    hidden in turn and predicted from the rest of its row (Bro and others, 2008). Merely rebuilding
    the held-out rows would not do: that error falls with every component, signal or noise.

    >>> from pcalib import fit, load
    >>> errors = cross_validation_errors(fit(load("food_groups"), scale=True))
    >>> bool(errors[1] < errors[0] < errors[7])
    True
    """
    values, weights = pca.table.to_numpy(), pca.row_weights
    totals = []
    for fold in refits(pca.recipe, folds, seed):
        X = (values[fold.held_out] - fold.center) / fold.scale
        if weights is not None:
            X *= np.sqrt(weights[fold.held_out])[:, None]
        # With all p components, the other p − 1 cells of a row could not fix its scores.
        totals.append(_squared_errors(X, fold.V[:, : values.shape[1] - 1]))
    errors = np.sum(totals, axis=0) / values.size
    return pd.Series(errors, name="mean squared error").rename_axis("k")


def _parallel_count(pca: PCA, seed: int | None) -> int:
    """Count as `rule_thresholds` would, from only as many thresholds as it takes."""
    count = needed = len(pca.all_variances)
    if count >= LARGE:
        one_copy = parallel_analysis(pca, 1, seed).to_numpy()[0]
        needed = min(leading_above(pca, one_copy) + 2, count)
    while (k := leading_above(pca, _noise_thresholds(pca, needed, seed))) == needed < count:
        needed = min(2 * needed, count)
    return k


def _sequential_count(pca: PCA, seed: int | None) -> int:
    variances, shuffler = pca.all_variances.to_numpy(), Shuffler(pca.recipe, seed)
    k = 0
    # The last component takes all that is left, whether it is noise or not.
    while k < min(pca.rank, len(variances) - 1):
        if k > pca.loadings.shape[1]:
            pca = pca.with_every_component()
        shares = shuffler.next_shares(pca.loadings.to_numpy()[:, :k], _shuffles(pca, STEP_BUDGET))
        # Less is left at each step, so a later component that beats this mark would beat its own.
        mark = _rarely_passed(shares) * variances[k:].sum()
        passed = int((variances[k:] > mark * (1 + SLACK)).sum())
        if not passed:
            break
        k += passed
    return k


def _noise_thresholds(pca: PCA, count: int, seed: int | None) -> Array:
    return _rarely_passed(Shuffler(pca.recipe, seed).variances(count, _shuffles(pca, BUDGET)))


def _shuffles(pca: PCA, budget: float) -> int:
    affordable = int(budget / (pca.table.size * min(pca.table.shape)))
    return min(max(affordable, FEWEST_SHUFFLES), MOST_SHUFFLES)


def _rarely_passed(noise: Array) -> Array:
    """Give the mark that one more draw passes one time in twenty, however few the draws."""
    return np.quantile(noise, NOISE_LEVEL, axis=0, method="weibull")


def _squared_errors(X: Array, V: Array) -> Array:
    """Give the total squared error with 0, 1, 2, … of V's columns."""
    Z = X @ V
    G, whole = Z.T @ Z, (X**2).sum(axis=0)
    # Column j's squared residual is |x_j − Σ z_a v_ja|². Expanded, each a adds these terms.
    terms = V * (V @ (np.triu(G) + np.triu(G, 1)) - 2 * X.T @ Z)
    residuals = np.maximum(whole[:, None] + terms.cumsum(axis=1), 1e-15 * whole[:, None])
    # Hiding a cell divides its residual by 1 − leverage, as leaving a row out does in regression.
    free = np.maximum(1 - (V**2).cumsum(axis=1), 1e-12)
    return np.append(whole.sum(), (residuals / free**2).sum(axis=0))
