"""Prediction another way: pandas, and the eigenvectors of the rows' dot products."""

import numpy as np
import pandas as pd

from pcalib import load

gasoline = load("gasoline")
octane, spectra = gasoline["octane"].to_numpy(), gasoline.filter(like="nm_").to_numpy()
dark = np.random.default_rng(1).normal(size=spectra.shape)


def row_components(table):
    X = table - np.mean(table, axis=0)
    squares, U = np.linalg.eigh(X @ X.T)
    return X, squares[::-1], U[:, ::-1]


def explained(table, y, k):
    return pd.DataFrame(row_components(table)[2][:, :k]).corrwith(pd.Series(y)) ** 2


def pcr_formula(table, y, k):
    X, squares, U = row_components(table)
    coefficients = X.T @ (U[:, :k] @ (y @ U[:, :k] / squares[:k]))
    return pd.Series(coefficients), np.mean(y - table @ coefficients)


def held_out(table, y, k, folds, choose):
    guesses = {}
    for fold in set(folds):
        rows = [row for row in range(len(y)) if folds[row] == fold]
        others, known = np.delete(table, rows, axis=0), np.delete(y, rows)
        columns = choose(others, known)
        coefficients, intercept = pcr_formula(others[:, columns], known, k)
        guesses |= {row: intercept + table[row, columns] @ coefficients.values for row in rows}
    return [guesses[row] for row in sorted(guesses)]


def cv_predictions(table, y, k, folds):
    return held_out(table, y, k, folds, lambda *_: slice(None))


def rmse(predicted, true):
    return np.linalg.norm(predicted - true) / len(true) ** 0.5


def simplest(errors, slack):
    return min(k for k, error in enumerate(errors, start=1) if error / min(errors) - 1 <= slack)


def strongest(table, y, m):
    return pd.Series(np.corrcoef(y, table.T)[0, 1:] ** 2).nlargest(m).index


def screened_predictions(table, y, k, m, folds):
    return held_out(table, y, k, folds, lambda others, known: strongest(others, known, m))


n_components = len(spectra) - 1
most_useful, its_r2 = "PC4", round(explained(spectra, octane, 4).max(), 2)
errors = [
    round(rmse(cv_predictions(spectra, octane, k + 1, range(60)), octane), 3) for k in range(10)
]
chosen_k = simplest(errors, 0.05)
key_wavelength = gasoline.columns[1 + pcr_formula(spectra, octane, chosen_k)[0].abs().idxmax()]
what_leaked = "B"
dark_error, cheap_error = (
    rmse(screened_predictions(table, octane, 4, 20, range(60)), octane) for table in (dark, spectra)
)
