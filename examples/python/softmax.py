"""A new problem: the softmax of each row, with its inputs, its reference and a variant.

assay verify softmax --plugin softmax.py
"""

import numpy as np
from numpy.typing import NDArray

import assay

Floats = NDArray[np.floating]


def arrays(n: int, rows: int) -> dict[str, assay.Input | assay.Output]:
    return {"x": assay.Input((rows, n), np.float32), "y": assay.Output((rows, n), np.float32)}


def normal(rng: np.random.Generator, x: Floats) -> None:
    """normal entries"""
    x[...] = rng.normal(size=x.shape)


def large(rng: np.random.Generator, x: Floats) -> None:
    """entries whose exponentials overflow"""
    x[...] = rng.normal(1000, size=x.shape)


def reference(x: Floats) -> Floats:
    doubles = x.astype(np.float64)
    return np.exp(doubles - np.logaddexp.reduce(doubles, axis=1, keepdims=True))


assay.problem(
    "softmax",
    summary="the softmax of each row",
    axes={"n": 1024, "rows": 64},
    arrays=arrays,
    families=[normal, large],
    reference=reference,
    rtol=1e-5,
    quick="n=1,2,33,1000 rows=1,7 family=normal,large",
)


@assay.variant("softmax")
def shifted(x: Floats, y: Floats) -> None:
    np.exp(x - x.max(axis=1, keepdims=True), out=y)
    y /= y.sum(axis=1, keepdims=True)
