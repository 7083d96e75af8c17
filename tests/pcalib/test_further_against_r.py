"""Groups, factors and counts give what R gives. `make_further.R` wrote the reference."""

import json
from pathlib import Path

import numpy as np
import pytest
from sklearn.decomposition import FactorAnalysis

from pcalib import fit, load, varimax_factors
from pcalib.preparing import Prepared

REFERENCE = json.loads((Path(__file__).parents[1] / "reference/further.json").read_text("utf-8"))
# Maximum likelihood is a search, and two programs stop at slightly different places.
SEARCHED = ("uniquenesses", "varimax_loadings")


def penguins_within():
    birds = load("penguins").dropna(subset="body_mass_g")
    pca = fit(Prepared(birds).within("species").table, scale=True)
    return {"proportion": pca.proportions, "loadings": pca.loadings}


def varimax_as_r_stops_it(L):
    """R stops once a step gains under 1 part in 100,000, which leaves loadings 0.001 short."""
    rows = L / np.linalg.norm(L, axis=1, keepdims=True)
    T, reached = np.eye(L.shape[1]), 0
    while True:
        turned = rows @ T
        U, d, Vt = np.linalg.svd(rows.T @ (turned**3 - turned * (turned**2).mean(axis=0)))
        T = U @ Vt
        if d.sum() < reached * (1 + 1e-5):
            return L @ T
        reached = d.sum()


def factors(table, k):
    X = (table - table.mean()) / table.std(ddof=0)
    model = FactorAnalysis(k, svd_method="lapack", tol=1e-8).fit(X)
    L = varimax_as_r_stops_it(model.components_.T)
    return {
        "n": len(table),
        "eigenvalues": fit(table, scale=True).variances.iloc[:8],
        "uniquenesses": model.noise_variance_,
        "varimax_loadings": L[:, np.argsort(-(L**2).sum(axis=0))],
    }


def correspondence_eigenvalues(counts):
    P = counts / counts.sum()
    E = np.outer(P.sum(axis=1), P.sum(axis=0))
    return np.linalg.svd((P - E) / np.sqrt(E), compute_uv=False) ** 2


def bray_curtis_eigenvalues(counts):
    D = abs(counts[:, None] - counts).sum(axis=2) / (counts[:, None] + counts).sum(axis=2)
    centring = np.eye(len(D)) - 1 / len(D)
    return np.linalg.eigvalsh(-centring @ D**2 @ centring / 2)[::-1]


def ordinations(counts):
    hellinger = Prepared(counts).hellinger().table
    inertias = correspondence_eigenvalues(counts.to_numpy())
    return {
        "raw_proportion": fit(counts, scale=False).proportions.iloc[:6],
        "hellinger_proportion": fit(hellinger, scale=False).proportions.iloc[:6],
        "ca_eigenvalues": inertias[:6],
        "ca_inertia": inertias.sum(),
        "bray_curtis_eigenvalues": bray_curtis_eigenvalues(counts.to_numpy())[:6],
    }


ANALYSES = {
    "penguins_within": penguins_within,
    "abilities": lambda: factors(load("abilities").select_dtypes("number"), 3),
    "personality": lambda: factors(load("personality").drop(columns="age").dropna(), 5),
    "dune": lambda: ordinations(load("dune").select_dtypes("number")),
    "mites": lambda: ordinations(load("mites").loc[:, "Brachy":]),
}


@pytest.mark.parametrize("name", REFERENCE)
def test_every_figure_of_an_analysis_is_matched(name):
    ours = ANALYSES[name]()
    assert set(ours) == set(REFERENCE[name]) - {"about"}
    for key, figure in ours.items():
        found, expected = np.asarray(figure), np.array(REFERENCE[name][key])
        if key.endswith("loadings"):
            found = found * np.sign((found * expected).sum(axis=0))
        allowed = 1e-3 if key in SEARCHED else 1e-8
        assert found.shape == expected.shape, key
        np.testing.assert_allclose(found, expected, rtol=0, atol=allowed, err_msg=key)


def test_varimax_factors_gives_the_loadings_that_r_prints():
    tests = load("abilities").select_dtypes("number")
    model = FactorAnalysis(3, svd_method="lapack", tol=1e-8).fit(tests / tests.std(ddof=0))
    expected = np.array(REFERENCE["abilities"]["varimax_loadings"])
    assert varimax_factors(model.components_.T).to_numpy() == pytest.approx(expected, abs=1e-3)
    with pytest.raises(ValueError, match="more factors than variables"):
        varimax_factors(model.components_)
