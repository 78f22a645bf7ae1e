"""Linear algebra over GF(2).

An operand is an array of 0 and 1 of any real type, one of SciPy's sparse matrices, or `Packed`.
Leading dimensions are a batch. A result is `Packed` if an operand is, and otherwise an array of
uint8.
"""

from __future__ import annotations

import operator
from collections.abc import Callable
from dataclasses import dataclass
from types import EllipsisType
from typing import Any

from . import _bits, _core
from ._field import Field, Matrix
from ._places import HOST, Array, Place, Shape, common_place, place_of

__all__ = [
    "Packed",
    "inv",
    "matmul",
    "null_space",
    "pack",
    "rank",
    "rref",
    "solve",
    "transpose",
    "unpack",
]


@dataclass(frozen=True, eq=False, slots=True)
class Packed:
    """Vectors or matrices with a bit for each entry, on any device. `pack` makes one.

    Attributes:
        data: An array of uint8, with each row padded to a multiple of 8 bytes. Entry j of a row is
            bit j % 8 of its byte j // 8.
        cols: The entries in a row.
    """

    data: Array
    cols: int

    def __post_init__(self) -> None:
        if operator.index(self.cols) < 0:
            raise ValueError(f"cols is {self.cols}, but must be 0 or more")
        if getattr(self.data, "dtype", None) != place_of(self.data).uint8:
            raise TypeError("packed data must be an array of uint8")
        width = _bits.row_bytes(self.cols)
        if self.data.shape[-1:] != (width,):
            raise ValueError(
                f"the data has shape {tuple(self.data.shape)}, "
                f"but {self.cols} columns need rows of {width} bytes"
            )

    @property
    def shape(self) -> Shape:
        """The shape that it has when unpacked."""
        return (*self.data.shape[:-1], self.cols)

    def __setitem__(self, key: EllipsisType, value: Array) -> None:
        """``packed[...] = value`` sets every entry, and leaves the padding as it is."""
        if key is not Ellipsis:
            raise IndexError("only a whole packed array can be set, as in packed[...] = value")
        given = pack(value)
        if given.cols != self.cols:
            raise ValueError(f"the value has {given.cols} columns, but must have {self.cols}")
        data, bits = self.data, place_of(self.data).asarray(given.data)
        whole, spare = divmod(self.cols, 8)
        data[..., :whole] = bits[..., :whole]
        if spare:
            data[..., whole] ^= (data[..., whole] ^ bits[..., whole]) & ((1 << spare) - 1)


class _GF2(Field):
    __slots__ = ("packs_results",)

    def __init__(self, a: Any, b: Any = None) -> None:
        a_is_packed, b_is_packed = type(a) is Packed, type(b) is Packed
        self.place = common_place(a.data if a_is_packed else a, b.data if b_is_packed else b)
        self.packs_results = a_is_packed or b_is_packed

    def take(self, operand: Any, name: str) -> Matrix:
        place = self.place
        if type(operand) is Packed:
            return place.asarray(operand.data), operand.cols
        if hasattr(operand, "tocoo"):
            return place.asarray(_bits.pack_sparse(operand, name)), operand.shape[-1]
        # An operand in host memory is packed there, so that less is copied to the GPU.
        own: Place = HOST if place is HOST else place_of(operand)
        entries = own.asarray(operand)
        bits = _bits.pack_dense(own, entries, name)
        return bits if own is place else place.asarray(bits), entries.shape[-1]

    def give(self, a: Matrix) -> Any:
        return Packed(*a) if self.packs_results else _bits.unpack(self.place, *a)

    def new(self, leading: Shape, cols: int) -> Matrix:
        # The library leaves the padding as it finds it.
        allocate = self.place.zeros if cols % 64 else self.place.empty
        return allocate((*leading, _bits.row_bytes(cols)), self.place.uint8), cols

    def view(self, a: Matrix, layout: int = _core.STACKED) -> _core.View:
        return self.place.view(a[0], layout, a[1])

    def call(self, function: Callable[..., None], *arguments: object) -> None:
        self.place.call(function, *arguments)

    def first_column(self, a: Matrix) -> Array:
        return a[0][..., 0]  # the padding is zero


def pack(a: Array) -> Packed:
    """`a` with a bit for each entry, on the same device. Calls on it skip packing and checking."""
    return Packed(*_GF2(a).take(a, "a"))


def unpack(a: Packed) -> Array:
    """`a` as an array of 0 and 1, of type uint8."""
    if not isinstance(a, Packed):
        raise TypeError(f"a is of type {type(a).__name__}, but must be Packed")
    return _bits.unpack(place_of(a.data), a.data, a.cols)


def matmul(a: Array, b: Array) -> Array:
    """The product of `a` and `b`, with the rules of `numpy.matmul` for vectors and batches."""
    return _GF2(a, b).matmul(a, b)


def transpose(a: Array) -> Array:
    """The transpose of each matrix, as a new array."""
    return _GF2(a).transpose(a)


def rank(a: Array) -> Array:
    """The rank of each matrix."""
    return _GF2(a).rank(a)


def rref(a: Array, *, full_output: bool = False) -> Array:
    """The reduced row echelon form of each matrix.

    With `full_output` the result is a named tuple (matrix, rank, pivots, rows). The last two hold
    the pivot columns and a largest set of independent rows, each filled up to min(m, n) with -1.
    """
    return _GF2(a).rref(a, full_output)


def solve(a: Array, b: Array, *, full_output: bool = False) -> Array:
    """An x such that `matmul(a, x)` is `b`, with 0 for every free variable.

    `a` has shape (..., m, n), and `b` has shape (m,) or (..., m, k). A system with no solution
    raises `numpy.linalg.LinAlgError`. With `full_output` it gets zeros instead, and the result is
    (x, solved), with a Boolean for each system.
    """
    return _GF2(a, b).solve(a, b, full_output)


def inv(a: Array, *, full_output: bool = False) -> Array:
    """The inverse of each matrix. A singular one is reported as in `solve`."""
    return _GF2(a).inv(a, full_output)


def null_space(a: Array) -> Array:
    """A basis of the vectors v for which `matmul(a, v)` is 0, one a column as in SciPy.

    In a batch, a matrix with fewer such vectors than another gets columns of zeros after them.
    """
    return _GF2(a).null_space(a)
