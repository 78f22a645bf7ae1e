"""Measures what the Python layer costs. Parts that need galois or a GPU say so if it is missing.

Usage: python python/benchmarks/overhead.py
"""

import statistics
import timeit
from collections.abc import Callable
from importlib.util import find_spec
from typing import Any

import numpy as np

import assay
from assay import _core
from assay._places import Array, place_of

rng = np.random.default_rng(1)


def least_seconds(call: Callable[[], object], number: int, repeat: int) -> float:
    return min(timeit.repeat(call, number=number, repeat=repeat)) / number


def c_call(function: Callable[..., None], *arguments: Any) -> Callable[[], None]:
    """The library's call with everything prepared, which leaves only the passing of arguments."""
    place = place_of(next(a for a in arguments if hasattr(a, "shape")))
    handle = place.context().handle
    views = [place.view(a) if hasattr(a, "shape") else a for a in arguments]
    return lambda: function(handle, *views)


def small_calls(title: str, put: Callable[[Array], Array], wait: Callable[[], None]) -> None:
    a, value, sign = put(rng.random((4, 4))), put(np.zeros(())), put(np.zeros(()))
    d, e, values = put(rng.random(4)), put(rng.random(3)), put(np.zeros(4))
    g, product = put(rng.integers(0, 256, (4, 4), np.uint8)), put(np.zeros((4, 4), np.uint8))
    bits, rank, status = g > 127, put(np.zeros((), np.int64)), put(np.zeros((), np.int32))
    place = place_of(a)
    packed, packed_product = assay.gf2.pack(bits), assay.gf2.pack(bits)
    p, q = (place.view(m.data, _core.DENSE, m.cols) for m in (packed, packed_product))
    t, handle = (place.view(d), place.view(e)), place.context().handle
    calls: dict[str, tuple[Callable[[], object], Callable[[], object]]] = {
        "det": (lambda: assay.det(a), c_call(_core.det, a, value)),
        "slogdet": (lambda: assay.slogdet(a), c_call(_core.det, a, value, sign)),
        "eigvalsh_tridiagonal": (
            lambda: assay.eigvalsh_tridiagonal(d, e, check_finite=False),
            c_call(_core.eig, t, status, values, 0, 0.0),
        ),
        "gf256.matmul": (
            lambda: assay.gf256.matmul(g, g),
            c_call(_core.multiply, product, g, g, False),
        ),
        "gf256.rank": (lambda: assay.gf256.rank(g), c_call(_core.rank, rank, g)),
        "gf2.matmul, packed": (
            lambda: assay.gf2.matmul(packed, packed),
            lambda: _core.multiply(handle, q, p, p, False),
        ),
        "gf2.rank, unpacked": (lambda: assay.gf2.rank(bits), c_call(_core.rank, rank, p)),
    }
    print(f"{title + ', in microseconds':44}{'Python':>8}{'C':>8}{'extra':>8}")
    for name, pair in calls.items():
        # Few enough launches that a GPU's queue never fills.
        python, c = (1e4 * min(timeit.repeat(f, wait, number=100, repeat=200)) for f in pair)
        print(f"  {name:42}{python:8.1f}{c:8.1f}{python - c:8.1f}")


def rank_beside_galois() -> None:
    import galois

    a = rng.integers(0, 2, (2048, 2048))
    in_field = galois.GF2(a)
    assert np.linalg.matrix_rank(in_field) == assay.gf2.rank(a)
    theirs = least_seconds(lambda: np.linalg.matrix_rank(in_field), 1, 2)
    print(f"Rank of 2048 x 2048 over GF(2): galois {theirs * 1e3:.0f} ms")
    for dtype in "uint8", "int64":
        entries = a.astype(dtype)
        ours = least_seconds(lambda: assay.gf2.rank(entries), 1, 20)  # noqa: B023
        print(f"  from {dtype}: {ours * 1e3:.2f} ms, or 1/{theirs / ours:.0f} of that")


def slogdet_of_a_gibibyte(torch: Any, n: int) -> None:
    a = torch.randn(2**27 // n**2, n, n, dtype=torch.float64, device="cuda")
    signs, logs = assay.slogdet(a)

    def seconds(call: Callable[[], object]) -> float:
        start = timeit.default_timer()
        call()
        torch.cuda.synchronize()
        return timeit.default_timer() - start

    calls = (lambda: assay.slogdet(a), c_call(_core.det, a, logs, signs))
    rounds = [[seconds(call) for call in calls] for _ in range(200)]
    python, c = (1e3 * statistics.median(times) for times in zip(*rounds, strict=True))
    print(f"slogdet of 1 GiB, n={n}: {python:.4f} ms, C {c:.4f} ms, {python / c - 1:+.1%}")


def on_the_gpu() -> None:
    import torch

    if not torch.cuda.is_available():
        print("PyTorch finds no GPU")
        return
    small_calls("PyTorch on the GPU", lambda a: torch.tensor(a).cuda(), torch.cuda.synchronize)
    for n in 8, 32, 128:
        slogdet_of_a_gibibyte(torch, n)


if __name__ == "__main__":
    small_calls("NumPy", np.asarray, lambda: None)
    for package, part in ("galois", rank_beside_galois), ("torch", on_the_gpu):
        if find_spec(package):
            part()
        else:
            print(f"{package} is not installed")
