"""Linear algebra over a field, which GF(2) and GF(256) share. They differ in how rows are stored.

A matrix here is a pair: bytes of shape (..., rows, bytes in a row), and the number of columns.
"""

from __future__ import annotations

import math
from abc import ABC, abstractmethod
from collections.abc import Callable
from typing import Any, NamedTuple, TypeAlias

from . import _core
from ._operands import broadcast, check_dimensions, check_square, common_batch
from ._places import Array, Place, Shape

Matrix: TypeAlias = tuple[Array, int]


class RrefResult(NamedTuple):
    """A reduced row echelon form, and what the elimination found.

    `pivots` holds the pivot columns, and `rows` a largest set of independent rows of the input.
    Both have min(m, n) entries: as many as the rank in ascending order, and then -1.
    """

    matrix: Array
    rank: Array
    pivots: Array
    rows: Array


def _shape(a: Matrix) -> Shape:
    return (*a[0].shape[:-1], a[1])


def _as_row(vector: Matrix) -> Matrix:
    return vector[0][None], vector[1]


def _as_vector(row: Matrix) -> Matrix:
    return row[0][..., 0, :], row[1]


class Field(ABC):
    """One call's arithmetic, in the place where its operands are."""

    __slots__ = ("place",)
    place: Place

    @abstractmethod
    def take(self, operand: Any, name: str) -> Matrix:
        """A caller's operand as the library stores it, with at least one dimension."""

    @abstractmethod
    def give(self, a: Matrix) -> Any:
        """A result as the caller gets it."""

    @abstractmethod
    def new(self, leading: Shape, cols: int) -> Matrix:
        """Allocate a result of shape (*leading, cols)."""

    @abstractmethod
    def view(self, a: Matrix, layout: int = _core.STACKED) -> _core.View: ...

    @abstractmethod
    def call(self, function: Callable[..., None], *arguments: object) -> None: ...

    @abstractmethod
    def first_column(self, a: Matrix) -> Array:
        """The first entry of each row, as a byte."""

    def matmul(self, first: Any, second: Any) -> Any:
        a, b = self.take(first, "a"), self.take(second, "b")
        a_is_vector, b_is_vector = a[0].ndim == 1, b[0].ndim == 1
        if a[1] != (b[1] if b_is_vector else b[0].shape[-2]):
            raise ValueError(
                f"a has shape {_shape(a)} and b has shape {_shape(b)}, "
                "but b must have as many rows as a has columns"
            )
        if a_is_vector and b_is_vector:
            dot = self._multiply(_as_row(a), _as_row(b), transpose_b=True)
            return self.place.result(self.first_column(_as_vector(dot)))
        if a_is_vector:
            return self.give(_as_vector(self._multiply(_as_row(a), b)))
        if b_is_vector:
            return self.give(_as_vector(self._multiply(_as_row(b), a, transpose_b=True)))
        return self.give(self._multiply(a, b))

    def transpose(self, operand: Any) -> Any:
        return self.give(self._transpose(self._take_matrix(operand)))

    def rank(self, operand: Any) -> Array:
        place, a = self.place, self._take_matrix(operand)
        ranks = place.empty(a[0].shape[:-2], place.int64)
        self.call(_core.rank, place.view(ranks), self.view(a))
        return place.result(ranks)

    def rref(self, operand: Any, full_output: bool) -> Any:
        place, a = self.place, self._take_matrix(operand)
        *batch, m, n = _shape(a)
        r = self.new((*batch, m), n)
        if not full_output:
            self.call(_core.rref, self.view(r), self.view(a))
            return self.give(r)
        shapes = tuple(batch), (*batch, min(m, n)), (*batch, min(m, n))
        details = [place.empty(shape, place.int64) for shape in shapes]
        self.call(_core.rref, self.view(r), self.view(a), *map(place.view, details))
        return RrefResult(self.give(r), *map(place.result, details))

    def solve(self, first: Any, second: Any, full_output: bool) -> Any:
        a, b = self._take_matrix(first), self.take(second, "b")
        is_vector = b[0].ndim == 1
        if a[0].shape[-2] != (b[1] if is_vector else b[0].shape[-2]):
            raise ValueError(
                f"a has shape {_shape(a)} and b has shape {_shape(b)}, "
                "but they must have as many rows as each other"
            )
        if is_vector:
            b = self._transpose(_as_row(b))
        batch = common_batch(a[0].shape[:-2], b[0].shape[:-2])
        x = self.new((*batch, a[1]), b[1])
        operands = self._broadcast(a, batch), self._broadcast(b, batch)
        solved = self._solve_into(_core.solve, x, operands, full_output)
        result = self.give(_as_vector(self._transpose(x)) if is_vector else x)
        return (result, solved) if full_output else result

    def inv(self, operand: Any, full_output: bool) -> Any:
        a = self.take(operand, "a")
        check_square(_shape(a), "a")
        x = self.new(a[0].shape[:-1], a[1])
        solved = self._solve_into(_core.inverse, x, (a,), full_output)
        return (self.give(x), solved) if full_output else self.give(x)

    def null_space(self, operand: Any) -> Any:
        place, a = self.place, self._take_matrix(operand)
        batch, n = a[0].shape[:-2], a[1]
        basis = self.new((*batch, n), n)
        nullities = place.empty(batch, place.int64)
        self.call(_core.nullspace, self.view(basis), place.view(nullities), self.view(a))
        most = int(nullities.max()) if math.prod(batch) else 0
        return self.give(self._transpose((basis[0][..., :most, :], n)))

    def _take_matrix(self, operand: Any) -> Matrix:
        a = self.take(operand, "a")
        if a[0].ndim < 2:
            check_dimensions(_shape(a), "a", 2)
        return a

    def _broadcast(self, a: Matrix, batch: Shape) -> Matrix:
        return broadcast(self.place, a[0], batch, 2), a[1]

    def _multiply(self, a: Matrix, b: Matrix, transpose_b: bool = False) -> Matrix:
        a_shape, b_shape = tuple(a[0].shape), tuple(b[0].shape)
        batch = common_batch(a_shape[:-2], b_shape[:-2])
        if len(a_shape) > 2 and len(b_shape) > 2:  # a single matrix is shared as it is
            a, b = self._broadcast(a, batch), self._broadcast(b, batch)
        c = self.new((*batch, a_shape[-2]), b_shape[-2] if transpose_b else b[1])
        views = self.view(c), self.view(a, _core.STRIDED), self.view(b, _core.TRANSPOSABLE)
        self.call(_core.multiply, *views, transpose_b)
        return c

    def _transpose(self, a: Matrix) -> Matrix:
        *batch, m, n = _shape(a)
        t = self.new((*batch, n), m)
        self.call(_core.transpose, self.view(t), self.view(a, _core.STRIDED))
        return t

    def _solve_into(
        self,
        function: Callable[..., None],
        x: Matrix,
        operands: tuple[Matrix, ...],
        full_output: bool,
    ) -> Array:
        """A system with no solution raises. With `full_output`, return which have one instead."""
        place = self.place
        if not full_output:
            self.call(function, self.view(x), None, *map(self.view, operands))
            return None
        statuses = place.empty(x[0].shape[:-2], place.int32)
        self.call(function, self.view(x), place.view(statuses), *map(self.view, operands))
        return statuses == 0
