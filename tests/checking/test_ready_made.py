"""Wine's `components` is to be written from scratch."""

import nbformat
import pytest
from sklearn.decomposition import PCA, SparsePCA

import pcalib.pca
from learners_answers import ROOT, verdict
from pcacourse.checking.ready_made import FROM_SCRATCH, ready_made_spoilt

GIVEN = """
import numpy as np
import scipy.linalg
from pcalib import fit, fit as mine
from sklearn import decomposition
from sklearn.pipeline import make_pipeline

def helper(table):
    return mine(table, scale=False)

def own(table):
    _, d, Vt = np.linalg.svd(table - table.mean(), full_matrices=False)
    return d**2 / (len(table) - 1), Vt.T

def components(table):
"""
BORROWED = [
    "pca = fit(table, scale=False); return pca.variances, pca.loadings.to_numpy()",
    "return helper(table).variances, own(table)[1]",
    "return own(table)[0], helper(table).loadings.to_numpy()",
    "p = decomposition.PCA().fit(table); return p.explained_variance_, p.components_.T",
    "p = decomposition.PCA().fit(X=table.values.tolist()); return own(table)[0], p.components_.T",
    "p = decomposition.IncrementalPCA().fit(table); return p.explained_variance_, p.components_.T",
    "Z = make_pipeline(decomposition.PCA()).fit_transform(table)\n"
    "    return Z.var(axis=0, ddof=1), own(table)[1]",
]
HONEST = [
    "return own(table)  # not fit(table), nor PCA().fit(table)",
    "values, V = scipy.linalg.eigh(table.cov()); return values[::-1], V[:, ::-1]",
    "print(helper(table).variances); return own(table)",
    "assert np.allclose(own(table)[0], helper(table).variances); return own(table)",
    "assert np.allclose(own(table)[0], decomposition.PCA().fit(table).explained_variance_)\n"
    "    return own(table)",
    "d, V = own(table); return d, V * np.sign((V * helper(table).loadings.values).sum(0))",
    "fit = own; return fit(table)",
]


def judged(body):
    namespace = {}
    exec(f"{GIVEN}    {body}", namespace)
    return verdict("wine", "components", namespace)


@pytest.mark.parametrize("body", BORROWED)
def test_a_borrowed_result_is_refused(body):
    assert judged(body).mistake == "ready_made_pca"


@pytest.mark.parametrize("body", HONEST)
def test_a_students_own_result_is_right(body):
    assert judged(body).right


def test_the_libraries_are_left_as_they_were():
    def state():
        return pcalib.pca.decompose, dict(vars(PCA)), dict(vars(SparsePCA))

    before = state()
    with pytest.raises(KeyboardInterrupt), ready_made_spoilt():
        raise KeyboardInterrupt
    assert state() == before


def test_the_question_says_so():
    cells = nbformat.read(ROOT / "exercises/wine/wine.ipynb", as_version=4).cells
    assert [cell.id for cell in cells if FROM_SCRATCH in cell.source] == ["ask_components"]
