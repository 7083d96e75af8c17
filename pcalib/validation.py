"""Predictability: do the components hold on a table that they have never seen?"""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from pcalib.inputs import Table, matching_columns
from pcalib.matching import match
from pcalib.pca import PCA, fit


@dataclass(frozen=True, eq=False)
class CarriedOver:
    """A second table, seen through the first one's components and through its own."""

    pca: PCA
    carried_scores: pd.DataFrame  # from the original centre, scale and loadings
    refitted_scores: pd.DataFrame  # from the new table's own, matched in order and sign
    refitted_loadings: pd.DataFrame
    carried_proportions: pd.Series
    refitted_proportions: pd.Series

    def summary(self) -> pd.DataFrame:
        """Give each component's three shares of variance, and how alike its two versions are.

        `similarity` is the cosine between the loadings, `correlation` that between the scores.
        """
        components = self.refitted_loadings.columns
        varies = components[self.carried_scores.std() * self.refitted_scores.std() > 0]
        columns = {
            "original": self.pca.proportions[components],
            "carried": self.carried_proportions,
            "refitted": self.refitted_proportions,
            "similarity": (self.pca.loadings[components] * self.refitted_loadings).sum(),
            "correlation": pd.Series(
                {
                    name: self.carried_scores[name].corr(self.refitted_scores[name])
                    for name in varies
                }
            ),
        }
        return pd.DataFrame(columns, components)


def carry_over(pca: PCA, new: Table) -> CarriedOver:
    """Score another table with a fit's loadings, and compare with the same analysis made afresh.

    Give `new` whatever transform the fitted table had, such as logs. Its rows count equally.

    >>> from pcalib import load
    >>> schools = load("schools").dropna()
    >>> checked = carry_over(fit(schools.iloc[::2], scale=True), schools.iloc[1::2])
    >>> bool(checked.summary().loc["PC1", "similarity"] > 0.9)
    True
    """
    numbers = matching_columns(new, pca.table.columns)
    refit = fit(numbers, scale=pca.scaled, center=pca.centred, ddof=pca.ddof)
    reference = pca.loadings.iloc[:, : len(refit.variances)]
    components = reference.columns
    (order,), (signs,) = match(reference.to_numpy(), refit.loadings.to_numpy()[None])

    # A shift between the two tables' means is not variance that a component explains.
    X = (numbers - refit.center) / pca.scale
    return CarriedOver(
        pca=pca,
        carried_scores=pca.transform(numbers)[components],
        refitted_scores=refit.scores.iloc[:, order].set_axis(components, axis=1) * signs,
        refitted_loadings=refit.loadings.iloc[:, order].set_axis(components, axis=1) * signs,
        carried_proportions=((X @ reference) ** 2).sum() / np.sum(X.to_numpy() ** 2),
        refitted_proportions=refit.proportions.iloc[order].set_axis(components),
    )
