"""Other Python libraries as peers. Each is imported only when one of its rows runs."""

import functools
from collections.abc import Callable, Iterator
from contextlib import suppress
from importlib import metadata
from importlib.util import find_spec
from typing import Any

import numpy as np

from .. import gf2
from .._places import Array
from .definitions import Definitions, Skip, collecting, variant

_OK = 0  # of assay_status


def _numpy() -> None:
    @variant("det", name="numpy", nominal_rate=3e9)
    def determinants(
        A: Array, det: Array = None, log: Array = None, sign: Array = None, inverse: Array = None
    ) -> None:
        with np.errstate(all="ignore"):
            if det is None:
                sign[...], log[...] = np.linalg.slogdet(A)
            else:
                det[...] = np.linalg.det(A)
            if inverse is not None:
                if not sign.all():
                    raise Skip("the library refuses a batch with a singular matrix")
                inverse[...] = np.linalg.inv(A)


def _torch() -> None:
    @variant("det", name="torch", framework="torch", nominal_rate=1e11)
    def determinants(
        A: Array, det: Array = None, log: Array = None, sign: Array = None, inverse: Array = None
    ) -> None:
        import torch

        if det is None:
            torch.linalg.slogdet(A, out=(sign, log))
        else:
            torch.linalg.det(A, out=det)
        if inverse is not None:  # it writes by columns, so the transposes spare it a copy
            info = torch.empty(len(A), dtype=torch.int32, device=A.device)
            torch.linalg.inv_ex(A.mT, out=(inverse.mT, info))


def _check_range(d: Array, e: Array) -> None:
    """These solvers square the entries as they stand."""
    largest = np.maximum(abs(d).max(axis=1, initial=0), abs(e).max(axis=1, initial=0))
    limit = np.finfo(d.dtype).max ** 0.25
    if not ((largest == 0) | ((1 / limit < largest) & (largest < limit))).all():
        raise Skip("the library neither scales its input nor looks for NaN or infinity")


def _scipy() -> None:
    @variant("tridiag-eig", name="scipy", nominal_rate=1e7)
    def eigenvalues(d: Array, e: Array, values: Array, status: Array, first: int) -> None:
        from scipy.linalg import eigvalsh_tridiagonal

        _check_range(d, e)
        count = values.shape[1]
        select = "a" if count == d.shape[1] else "i"
        for i in range(len(d) if count else 0):
            values[i] = eigvalsh_tridiagonal(d[i], e[i], select, (first, first + count - 1), False)
        status[...] = _OK


@functools.cache
def _jax_solver(first: int, count: int, tol: float) -> Any:
    import jax

    jax.config.update("jax_enable_x64", True)
    solve = functools.partial(
        jax.scipy.linalg.eigh_tridiagonal,
        eigvals_only=True,
        select="i",
        select_range=(first, first + count - 1),
        tol=tol or None,
    )
    return jax.jit(jax.vmap(solve))


def _jax() -> None:
    on_gpu = find_spec("jax_plugins") is not None

    @variant("tridiag-eig", name="jax", device="cuda" if on_gpu else "cpu", nominal_rate=1e7)
    def eigenvalues(
        d: Array, e: Array, values: Array, status: Array, first: int, tol: float
    ) -> None:
        _check_range(d, e)
        if values.size:
            values[...] = _jax_solver(first, values.shape[1], tol)(d, e)
        status[...] = _OK


@functools.cache
def _galois_field(poly: int | None) -> Any:
    import galois

    return galois.GF2 if poly is None else galois.GF(2**8, irreducible_poly=poly)


def _in_field(a: Array, poly: int | None) -> Any:
    if 0 in a.shape:
        raise Skip("the library takes no empty matrix")
    return (gf2.unpack(a) if poly is None else a).view(_galois_field(poly))


def _galois() -> None:
    @variant("gf2-mul", name="galois", nominal_rate=1e10)
    @variant("gf256-mul", name="galois", nominal_rate=1e8)
    def multiply(A: Array, B: Array, C: Array, op: str, poly: int | None = None) -> None:
        a, b = _in_field(A, poly), _in_field(B, poly)
        product = a @ (b.T if op == "mul-bt" else b)
        C[...] = product + _in_field(C, poly) if op == "addmul" else product

    @variant("gf2-rref", name="galois", nominal_rate=1e9)
    @variant("gf256-rref", name="galois", nominal_rate=1e8)
    def eliminate(
        A: Array, rank: Array, R: Array = None, pivots: Array = None, poly: int | None = None
    ) -> None:
        reduced = np.array([matrix.row_reduce() for matrix in _in_field(A, poly)])
        is_pivot_row = reduced.any(axis=-1)
        rank[...] = is_pivot_row.sum(axis=-1)
        if R is not None:
            R[...] = reduced
            columns = np.where(is_pivot_row, (reduced != 0).argmax(axis=-1), -1)
            pivots[...] = columns[:, : pivots.shape[1]]


_PEERS: dict[str, Callable[[], None]] = {
    "numpy": _numpy,
    "torch": _torch,
    "scipy": _scipy,
    "jax": _jax,
    "galois": _galois,
}


def installed() -> Iterator[tuple[str, str, Definitions]]:
    """The name, version and variants of each package that is there."""
    for package, define in _PEERS.items():
        with suppress(metadata.PackageNotFoundError):
            version = metadata.version(package)
            with collecting() as found:
                define()
            yield package, version, found
