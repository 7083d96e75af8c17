"""Seeded tables whose structure is known, and a comparison that allows for flipped signs."""

import numpy as np
import pandas as pd


def named(values):
    return pd.DataFrame(values, columns=[f"x{j}" for j in range(np.shape(values)[1])])


def correlated(n=40, p=5, seed=0):
    """Columns that are correlated, off centre and in different units."""
    rng = np.random.default_rng(seed)
    mixed = rng.normal(size=(n, p)) @ (np.eye(p) + rng.normal(size=(p, p)))
    return named(mixed * rng.uniform(0.5, 4, p) + rng.uniform(-9, 9, p))


def planted(n=200, p=12, sds=(6, 5, 4), noise=0.5, seed=0):
    """A few components of the given standard deviations, plus noise."""
    rng = np.random.default_rng(seed)
    V = np.linalg.qr(rng.normal(size=(p, len(sds))))[0]
    return named(rng.normal(size=(n, len(sds))) * sds @ V.T + rng.normal(0, noise, (n, p)))


def random_weights(n, seed=0):
    return np.random.default_rng(seed).uniform(0.2, 5, n)


def assert_close(actual, expected, tolerance=1e-8):
    np.testing.assert_allclose(actual, expected, rtol=tolerance, atol=tolerance)


def assert_close_up_to_sign(actual, expected, tolerance=1e-8):
    actual, expected = np.asarray(actual), np.asarray(expected)
    assert_close(actual * np.sign((actual * expected).sum(axis=0)), expected, tolerance)
