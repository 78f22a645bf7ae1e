"""Determinants of batches of real matrices."""

from typing import NamedTuple

from . import _core
from ._operands import as_type, check_square, real_type
from ._places import Array, Place, place_of


class SlogdetResult(NamedTuple):
    sign: Array
    logabsdet: Array


def _square_matrices(place: Place, a: Array) -> Array:
    a = place.asarray(a)
    dtype = real_type(place, a, "a")
    check_square(a.shape, "a")
    return as_type(place, a, dtype)


def det(a: Array) -> Array:
    """The determinant of each matrix in `a`, which has shape (..., n, n).

    A matrix with a NaN or an infinity gets NaN, and does not affect the rest of its batch.
    """
    place = place_of(a)
    a = _square_matrices(place, a)
    values = place.empty(a.shape[:-2], a.dtype)
    place.call(_core.det, place.view(a, _core.TRANSPOSABLE), place.view(values))
    return place.result(values)


def slogdet(a: Array) -> SlogdetResult:
    """The sign of each determinant, and the natural logarithm of its magnitude.

    `a` has shape (..., n, n). A singular matrix gets 0 and -inf, and one with a NaN or an infinity
    gets NaN.
    """
    place = place_of(a)
    a = _square_matrices(place, a)
    batch, dtype = a.shape[:-2], a.dtype
    signs, logs = place.empty(batch, dtype), place.empty(batch, dtype)
    place.call(_core.det, place.view(a, _core.TRANSPOSABLE), place.view(logs), place.view(signs))
    return SlogdetResult(place.result(signs), place.result(logs))
