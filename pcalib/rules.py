"""How many components to keep: rules of thumb, a test against noise, and hidden cells."""

import numpy as np
import pandas as pd

from pcalib._display import progress
from pcalib._numerics.folds import refits
from pcalib._numerics.inputs import Array, check_choice, check_count, check_share
from pcalib._numerics.moments import divisor, effective_rows, standardise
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
CELLS_AT_ONCE = 2**18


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


def parallel_analysis(pca: PCA, simulations: int = 200, seed: int | None = 0) -> pd.DataFrame:
    """Give the component variances of many tables of independent normal columns, one to a row.

    Each has the fitted table's size, means and standard deviations, and is analysed as it was.

    >>> from pcalib import fit, load
    >>> noise = parallel_analysis(fit(load("food_groups"), scale=True))
    >>> noise.shape, round(float(noise["PC1"].mean()), 1)
    ((200, 8), 2.0)
    """
    check_count("simulations", simulations, 1, 1_000_000)
    rng = np.random.default_rng(seed)
    (n, p), weights = pca.table.shape, pca.row_weights
    _, columns = standardise(pca.table.to_numpy(), scale=False, weights=weights, ddof=pca.ddof)
    sd = columns.sd / pca.scale.to_numpy()
    # What centring would have removed acts as one more row.
    offset = columns.center / pca.scale.to_numpy() * np.sqrt(n / divisor(n, weights, pca.ddof))
    freedom = max(round(effective_rows(n, weights)) - 1, 1)

    variances = np.zeros((simulations, len(pca.all_variances)))
    step = max(CELLS_AT_ONCE // (min(freedom, p) * p), 1)
    for start in progress(range(0, simulations, step), "Simulating"):
        T = _compressed_noise(rng, min(step, simulations - start), freedom, p)
        T *= (sd / np.sqrt(np.einsum("sij,sij->sj", T, T)))[:, None]
        if not pca.centred:
            T = np.concatenate([T, np.broadcast_to(offset, (len(T), 1, p))], axis=1)
        found = np.linalg.eigvalsh(T @ T.mT if T.shape[1] <= p else T.mT @ T)[:, ::-1]
        variances[start : start + step, : found.shape[1]] = np.maximum(found, 0)
    return pd.DataFrame(variances, columns=pca.all_variances.index).rename_axis("simulation")


def _compressed_noise(rng: np.random.Generator, count: int, rows: int, p: int) -> Array:
    """Draw the QR triangles of normal tables directly (Bartlett, 1933), whatever their length."""
    height = min(rows, p)
    T = rng.standard_normal((count, height, p))
    T[:, :, :height] *= np.tri(height).T
    diagonal = np.arange(height)
    T[:, diagonal, diagonal] = np.sqrt(rng.chisquare(rows - diagonal, (count, height)))
    return T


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
