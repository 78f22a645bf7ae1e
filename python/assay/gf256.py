"""Linear algebra over GF(256).

An operand is an array of whole numbers from 0 to 255, whose bit b is the coefficient of x^b.
Leading dimensions are a batch, and results are of uint8. `poly` chooses the field: any irreducible
polynomial of degree 8, such as 0x11B for AES.
"""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from . import _core
from ._field import Field, Matrix
from ._operands import as_bytes, check_dimensions
from ._places import HOST, Array, Place, Shape, common_place, place_of

__all__ = ["inv", "matmul", "null_space", "rank", "rref", "solve", "transpose"]

_DEFAULT_POLY = 0x11D


class _GF256(Field):
    __slots__ = ("poly",)

    def __init__(self, place: Place, poly: int) -> None:
        self.place = place
        self.poly = poly

    def take(self, operand: Any, name: str) -> Matrix:
        place = self.place
        # An operand in host memory is narrowed there, so that less is copied to the GPU.
        own: Place = HOST if place is HOST else place_of(operand)
        entries = as_bytes(own, own.asarray(operand), name)
        shape = entries.shape
        check_dimensions(shape, name, 1)
        return entries if own is place else place.asarray(entries), shape[-1]

    def give(self, a: Matrix) -> Array:
        return a[0]

    def new(self, leading: Shape, cols: int) -> Matrix:
        return self.place.empty((*leading, cols), self.place.uint8), cols

    def view(self, a: Matrix, layout: int = _core.STACKED) -> _core.View:
        return self.place.view(a[0], layout)

    def call(self, function: Callable[..., None], *arguments: object) -> None:
        self.place.call(function, *arguments, polynomial=self.poly)

    def first_column(self, a: Matrix) -> Array:
        return a[0][..., 0]


def matmul(a: Array, b: Array, *, poly: int = _DEFAULT_POLY) -> Array:
    """The product of `a` and `b`, with the rules of `numpy.matmul` for vectors and batches."""
    return _GF256(common_place(a, b), poly).matmul(a, b)


def transpose(a: Array) -> Array:
    """The transpose of each matrix, as a new array."""
    return _GF256(place_of(a), _DEFAULT_POLY).transpose(a)


def rank(a: Array, *, poly: int = _DEFAULT_POLY) -> Array:
    """The rank of each matrix."""
    return _GF256(place_of(a), poly).rank(a)


def rref(a: Array, *, poly: int = _DEFAULT_POLY, full_output: bool = False) -> Array:
    """The reduced row echelon form of each matrix.

    With `full_output` the result is a named tuple (matrix, rank, pivots, rows). The last two hold
    the pivot columns and a largest set of independent rows, each filled up to min(m, n) with -1.
    """
    return _GF256(place_of(a), poly).rref(a, full_output)


def solve(a: Array, b: Array, *, poly: int = _DEFAULT_POLY, full_output: bool = False) -> Array:
    """An x such that `matmul(a, x)` is `b`, with 0 for every free variable.

    `a` has shape (..., m, n), and `b` has shape (m,) or (..., m, k). A system with no solution
    raises `numpy.linalg.LinAlgError`. With `full_output` it gets zeros instead, and the result is
    (x, solved), with a Boolean for each system.
    """
    return _GF256(common_place(a, b), poly).solve(a, b, full_output)


def inv(a: Array, *, poly: int = _DEFAULT_POLY, full_output: bool = False) -> Array:
    """The inverse of each matrix. A singular one is reported as in `solve`."""
    return _GF256(place_of(a), poly).inv(a, full_output)


def null_space(a: Array, *, poly: int = _DEFAULT_POLY) -> Array:
    """A basis of the vectors v for which `matmul(a, v)` is 0, one a column as in SciPy.

    In a batch, a matrix with fewer such vectors than another gets columns of zeros after them.
    """
    return _GF256(place_of(a), poly).null_space(a)
