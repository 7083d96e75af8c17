"""Finding out whether a function's result comes from a ready-made PCA.

Reading the code would miss an alias or a helper, and would accuse a student who only compares their
own result with a library's. So the function is called once more while the libraries give wrong
results. An answer that is the student's own stays right.
"""

import sys
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from functools import wraps
from typing import Any

import numpy as np

import pcalib.pca
from pcacourse.checking.vocabulary import Mistake

READY_MADE = Mistake(
    "ready_made_pca",
    "The result is right, but it comes from a ready-made PCA, and this one is to be written from "
    "scratch. Build it on NumPy's `svd` or `eigh`. You may still compare it with a library's.",
)
FROM_SCRATCH = (
    "**Write this one from scratch.** NumPy, SciPy and pandas are allowed, with their `svd` and "
    "`eigh`. A result that comes from a ready-made PCA, such as `pcalib`'s or scikit-learn's, "
    "earns nothing."
)
SKLEARN_CLASSES = ("PCA", "IncrementalPCA", "KernelPCA", "SparsePCA")
SKLEARN_METHODS = ("fit", "fit_transform", "partial_fit")


@contextmanager
def ready_made_spoilt() -> Iterator[list[str]]:
    """Gives a list, which gains an entry each time that a ready-made PCA is fitted."""
    used: list[str] = []

    def spoil_result(decompose: Callable[..., Any]) -> Callable[..., Any]:
        def spoilt(*arguments: Any, **options: Any) -> Any:
            used.append("pcalib")
            scaling, squares, V = decompose(*arguments, **options)
            return scaling, squares * np.linspace(3, 2, len(squares)), np.roll(V, 1, axis=0)

        return spoilt

    def spoil_input(fit: Callable[..., Any]) -> Callable[..., Any]:
        @wraps(fit)
        def spoilt(self: Any, X: Any, *arguments: Any, **options: Any) -> Any:
            used.append("scikit-learn")
            return fit(self, X * np.linspace(3, 2, np.shape(X)[1]), *arguments, **options)

        return spoilt

    with ExitStack() as stack:
        stack.enter_context(_wrapped(pcalib.pca, "decompose", spoil_result))
        # A function that needs scikit-learn has imported it by now.
        if module := sys.modules.get("sklearn.decomposition"):
            for owner in (getattr(module, name) for name in SKLEARN_CLASSES):
                for method in SKLEARN_METHODS:
                    if hasattr(owner, method):
                        stack.enter_context(_wrapped(owner, method, spoil_input))
        yield used


@contextmanager
def _wrapped(owner: Any, name: str, wrap: Callable[..., Any]) -> Iterator[None]:
    own = vars(owner).get(name)
    setattr(owner, name, wrap(getattr(owner, name)))
    try:
        yield
    finally:
        if own is None:  # It was inherited.
            delattr(owner, name)
        else:
            setattr(owner, name, own)
