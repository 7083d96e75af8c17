"""The wine exercise marks the published figures right, and its explanations quote true ones."""

from pathlib import Path

import nbformat
import pytest

from pcacourse.checking.collecting import collect
from pcacourse.checking.judging import judge
from pcacourse.checking.keys import read_visible
from pcalib import fit, load

FOLDER = Path(__file__).parents[2] / "solutions" / "wine"


@pytest.mark.parametrize(
    ("question", "answers"),
    [
        ("outlier", {"outlier": 122}),
        ("unscaled", {"unscaled_share": 0.998, "unscaled_leader": "proline"}),
        ("pc1_share", {"pc1_share": 0.3676}),
        ("three_rules", {"by_share": [5, 8, 10], "by_kaiser": 3, "by_jolliffe": 5}),
        ("bottle_pc1", {"bottle_pc1": 1.8469}),
        ("bottle_pc1", {"bottle_pc1": -1.8522}),
    ],
)
def test_a_published_figure_is_right(question, answers):
    key = read_visible(FOLDER).keys[question]
    assert judge(key, collect(key.request(), answers)).right


def test_the_prose_agrees_with_pcalib():
    cells = nbformat.read(FOLDER / "wine.ipynb", as_version=4).cells
    prose = " ".join(" ".join(c.source for c in cells if c.cell_type == "markdown").split())
    wine = load("wine")
    kept = wine.drop(122)
    pca, unscaled = fit(kept, scale=True), fit(kept, scale=False)
    other_unit = fit(kept.assign(proline=kept["proline"] / 1000), scale=False)
    variances, shares, loadings = pca.variances, pca.proportions, pca.loadings
    quoted = [
        f"PC1 holds {unscaled.proportions['PC1']:.1%} of the variance",
        f"loading on proline is {unscaled.loadings['PC1']['proline']:.4f}",
        f"{other_unit.loadings['PC1'].idxmax()}, with {other_unit.proportions['PC1']:.0%}",
        f"PC1 now holds {shares['PC1']:.2%}",
        f"variance of {variances['PC1']:.2f}",
        f"variances of {variances['PC4']:.2f} and {variances['PC5']:.2f}",
        f"three, which hold {shares.iloc[:3].sum():.1%}",
        f"which hold {shares.iloc[:2].sum():.0%} of",
        f"flavanoids ({loadings['PC1']['flavanoids']:.2f})",
        f"total phenols ({loadings['PC1']['total_phenols']:.2f})",
        f"a correlation of {pca.correlations['PC1']['flavanoids']:.2f}",
        f"Ash ({loadings['PC3']['ash']:.2f})",
        f"alkalinity ({loadings['PC3']['alcalinity_of_ash']:.2f})",
        f"{fit(wine, scale=True).proportions['PC1']:.1%} with it",
    ]
    assert [words for words in quoted if words not in prose] == []
