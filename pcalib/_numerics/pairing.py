"""Pair the components of two fits. A refit may swap two of them, and flip any sign."""

import numpy as np
from numpy.typing import NDArray

from pcalib._numerics.inputs import Array


def match(reference: Array, fits: Array) -> tuple[NDArray[np.intp], Array]:
    """Give, for each fit in a stack, the order and signs that make it most like the reference.

    Each reference column gets a partner of its own, so that the squared cosines sum to the most.

    >>> match(np.eye(2), np.array([[[0.0, 1.0], [-1.0, 0.0]]]))
    (array([[1, 0]]), array([[ 1., -1.]]))
    """
    cosines = reference.T @ fits
    order = abs(cosines).argmax(axis=2)
    contested = np.flatnonzero((np.diff(np.sort(order), axis=1) == 0).any(axis=1))
    if len(contested):
        from scipy.optimize import linear_sum_assignment

        order[contested] = [linear_sum_assignment(cost)[1] for cost in -(cosines[contested] ** 2)]
    chosen = np.take_along_axis(cosines, order[:, :, None], axis=2)[:, :, 0]
    return order, np.where(chosen < 0, -1.0, 1.0)


def rearrange(stack: Array, order: NDArray[np.intp], signs: Array) -> Array:
    """Apply what `match` found to a stack of variables × components matrices."""
    return stack.mT[np.arange(len(stack))[:, None], order].mT * signs[:, None, :]
