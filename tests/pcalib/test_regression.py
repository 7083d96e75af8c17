"""Principal component regression, against scikit-learn's pipeline."""

import numpy as np
import pytest
from sklearn.decomposition import PCA
from sklearn.linear_model import LinearRegression
from sklearn.model_selection import LeaveOneOut, cross_val_predict
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from made_up_tables import assert_close, correlated, planted
from pcalib import fit, pcr


@pytest.mark.parametrize("shape", [(20, 5), (10, 30)])
@pytest.mark.parametrize("scale", [True, False])
def test_agrees_with_a_pipeline_that_refits_everything_in_each_fold(shape, scale):
    table, new = correlated(*shape), correlated(*shape, seed=1)
    y = table["x0"] + np.random.default_rng(0).normal(size=len(table))
    model = pcr(table, y, scale=scale, k=3, folds=len(table))
    pipeline = make_pipeline(StandardScaler(with_std=scale), PCA(3), LinearRegression())
    held_out = cross_val_predict(pipeline, table.to_numpy(), y, cv=LeaveOneOut())
    assert_close(model.errors[3] ** 2, ((held_out - y) ** 2).mean())
    assert_close(model.predict(new.iloc[:, ::-1]), pipeline.fit(table, y).predict(new))
    assert_close(model.training_errors[3] ** 2, ((model.predict(table) - y) ** 2).mean())


def test_cross_validation_reaches_a_small_component_that_predicts():
    table = planted(60, 25)
    y = fit(table, scale=False).scores["PC3"] + np.random.default_rng(0).normal(0, 0.5, 60)
    model = pcr(table.assign(y=y), "y", scale=False)
    assert model.k == model.errors.idxmin() >= 3
    assert model.errors[3] < model.errors[1] / 3
    assert "y" not in model.coefficients
    assert f"Regression on {model.k} of 25" in repr(model)


def test_empty_components_get_no_slope():
    table = correlated(p=3).assign(again=lambda t: t["x0"])
    y = np.random.default_rng(0).normal(size=40)
    assert_close(*(pcr(table, y, scale=True, k=k).coefficients for k in (3, 4)))
