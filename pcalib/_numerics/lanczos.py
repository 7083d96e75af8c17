"""The first few eigenvectors of many large matrices at once, from a good guess at them.

Multiplying a guess by the matrix, again and again, fills a small space that soon holds the leading
eigenvectors (the block method of Lanczos). The matrices themselves are never formed.
"""

from collections.abc import Callable

import numpy as np

from pcalib._numerics.decomposition import eigen
from pcalib._numerics.inputs import Array
from pcalib._numerics.pairing import match

# An eigenvector is found when Sv − λv is this small beside λ. Those that take many steps are
# nearly tied, and move so far from one resample to the next that fewer digits will do.
EXACT, NEAR_ENOUGH, MANY_STEPS = 1e-6, 1e-3, 8
# A guess may be most like an eigenvector this many places beyond the guesses.
SPARE = 6


def leading_eigen(
    times: Callable[[Array], Array], guesses: Array, room: int
) -> tuple[Array, Array] | None:
    """Give leading eigenvalues and eigenvectors, or None if `room` dimensions are too few.

    `guesses` is a stack with k orthonormal rows for each matrix, and `times` multiplies such a
    stack by the matrices. The first k results are right, and so are those most like the guesses.

    >>> guess = np.array([[[0.8, 0.6, 0.0]]])
    >>> values, V = leading_eigen(lambda rows: rows * [3.0, 2.0, 1.0], guess, room=3)
    >>> values[0, :1].round(9).tolist(), abs(V[0, :, 0]).round(9).tolist()
    ([3.0], [1.0, 0.0, 0.0])
    """
    count, k, p = guesses.shape
    space, small = np.empty((count, 4 * k, p)), np.zeros((count, 4 * k, 4 * k))
    newest = guesses
    for step, size in enumerate(range(k, room + 1, k), 1):
        if size > space.shape[1]:
            more = (0, size - k)
            space = np.pad(space, ((0, 0), more, (0, 0)))
            small = np.pad(small, ((0, 0), more, more))
        space[:, size - k : size] = newest
        basis, product = space[:, :size], times(newest)
        small[:, size - k : size, :size] = within = product @ basis.mT
        Q, beyond = np.linalg.qr((product - within @ basis).mT)
        # Where the space is already complete, that was rounding error. So put it off once more.
        newest = np.linalg.qr(Q - basis.mT @ (basis @ Q)).Q.mT
        if step % (1 + step // (2 * MANY_STEPS)) and size + k <= room:
            continue
        values, vectors = eigen(small[:, :size, :size])
        values, vectors = values[:, : k + SPARE], vectors[:, :, : k + SPARE]
        errors = np.linalg.norm(beyond @ vectors[:, -k:], axis=1)
        tolerance = EXACT if step < MANY_STEPS else NEAR_ENOUGH
        found = errors <= tolerance * values + 1e-14 * values[:, :1]
        if found[:, :k].all():
            partners, _ = match(np.eye(size, k), vectors)
            if np.take_along_axis(found, partners, axis=1).all():
                return values, basis.mT @ vectors
    return None
