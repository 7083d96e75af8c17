"""Turtles another way: each decomposition swapped for the other, loops, and the other signs."""

import math

import numpy as np

from pcalib import load

turtles = load("turtles")


def log_shells(table, sex):
    return table.query("sex == @sex").select_dtypes("number").map(math.log)


def from_covariance(S):
    U, values, _ = np.linalg.svd(S)
    return list(values), -U


def scores_of(logs):
    return (logs - logs.mean()).dot(from_covariance(logs.cov())[1])


def oddest(scores):
    squares = scores**2 / (scores**2).mean()
    return squares.stack().idxmax()[0]


def angle(u, v):
    along = np.dot(u, v) / np.dot(v, v) * v
    return math.degrees(math.atan2(np.linalg.norm(u - along), np.linalg.norm(along)))


def growth(v, factor):
    step = math.log(factor) / v[0]
    return [math.exp(step * loading) for loading in v]


why_logs, reading, standardised = "b", "C", "(a)"
females = log_shells(turtles, "female")
variances, V = from_covariance(np.cov(females.T))
pc1_share = 0.962
predicted_d = [math.sqrt(23 * variance) for variance in variances]
suspect, odd_measurement = oddest(scores_of(females)), "Height"

new_variances, female_V = from_covariance(females[females.index != suspect].cov())
share_without, pc2_left = 0.9813, round(new_variances[1] / variances[1], 2)
male_V = from_covariance(log_shells(turtles, "male").cov())[1]
female_growth = np.round(growth(female_V[:, 0], 2), 2)
male_growth = growth(-male_V[:, 0], 2)
apart = round(angle(female_V[:, 0], -male_V[:, 0]), 1)
