"""A disguise that leaves the computation alone leaves its pieces alone."""

import pytest

from pcacourse.grading.copies.flow import MOST_CHAINS
from pcacourse.grading.copies.pieces import chains_in

ORIGINAL = """
def shares(table, k):
    X = table - table.mean(axis=0)
    variances = np.linalg.eigvalsh(X.T @ X / (len(X) - 1))[::-1]
    return variances[:k] / variances.sum()
"""
DISGUISED = """
def shares(data, count):
    '''My own work.'''
    means = np.mean(data, 0)  # of each column
    centred = data.sub(means)
    n, products = centred.shape[0], np.dot(centred.transpose(), centred)
    print(products.round(2))
    products /= n - 1.0
    rising = np.linalg.eigvalsh(products)
    whole = sum(rising[::-1])
    return rising[::-1][0:count] / whole
"""


def test_names_spellings_and_the_breaking_of_lines_leave_no_trace():
    assert chains_in(DISGUISED) == chains_in(ORIGINAL) != set()


def test_another_way_to_the_same_answer_shares_little():
    other = """
def shares(table, k):
    d = np.linalg.svd(table - table.mean(), compute_uv=False)
    return (d**2 / np.sum(d**2))[:k]
"""
    assert len(chains_in(other) & chains_in(ORIGINAL)) < len(chains_in(ORIGINAL)) / 3


@pytest.mark.parametrize("code", ["def f(:", "x = " + "-" * 5000 + "1", "\0"])
def test_code_that_cannot_be_read_has_no_pieces(code):
    assert chains_in(code) == set()


def test_values_that_are_shared_again_and_again_stay_few():
    lines = [f"x = f{i}(g{i}(x), h{i}(x), k{i}(x), x)" for i in range(300)]
    assert 300 < len(chains_in("\n".join(lines))) <= 4 * 300 * MOST_CHAINS
