"""Eigenvalues and eigenvectors of real symmetric tridiagonal matrices."""

import math
import operator
from collections.abc import Sequence
from typing import Any

from . import _core
from ._operands import as_type, broadcast, check_dimensions, check_real, common_batch, real_type
from ._places import HOST, Array, common_place, place_of

# SciPy's names for each kind of selection.
_ALL = ("a", "all", 0)
_BY_VALUE = ("v", "value", 1)
_BY_INDEX = ("i", "index", 2)

_ALL_COMPONENTS, _FIRST_COMPONENT = 0, 1  # of assay_components


class _Matrices:
    """A batch of tridiagonal matrices as the library takes them."""

    __slots__ = ("batch", "dtype", "n", "place", "statuses", "views")

    def __init__(self, d: Array, e: Array, check_finite: bool) -> None:
        self.place = place = common_place(d, e)
        d, e = place.asarray(d), place.asarray(e)
        d_type, e_type = real_type(place, d, "d"), real_type(place, e, "e")
        self.dtype = d_type if d_type == e_type else place.widest_float
        d, e = as_type(place, d, self.dtype), as_type(place, e, self.dtype)

        d_shape, e_shape = tuple(d.shape), tuple(e.shape)
        check_dimensions(d_shape, "d", 1)
        check_dimensions(e_shape, "e", 1)
        self.n = n = d_shape[-1]
        if e_shape[-1] != max(n - 1, 0):
            raise ValueError(f"d has {n} entries and e has {e_shape[-1]}, but must have one fewer")
        self.batch = batch = common_batch(d_shape[:-1], e_shape[:-1])
        if batch:
            # The library steps through both with one stride, so e gets an entry to spare.
            d, e = broadcast(place, d, batch, 1), broadcast(place, e, batch, 1)
            e = place.xp.concatenate([e, d[..., :1]], axis=-1)
        self.views = (place.view(d), place.view(e))
        # With nowhere to put the statuses, the library fails the call for the first that is bad.
        self.statuses = None if check_finite else place.view(place.empty(batch, place.int32))

    def solve(
        self, select: str | int, select_range: Sequence[Any] | None, tol: float, kind: int | None
    ) -> tuple[Array, Array]:
        """The values, and with a `kind` of components their vectors, one a row."""
        how = select.lower() if isinstance(select, str) else select
        if how in _ALL:
            return self._by_index(0, self.n, tol, kind)
        if how not in _BY_VALUE + _BY_INDEX:
            raise ValueError(f"select is {select!r}, but must be 'a', 'i' or 'v'")
        if select_range is None or len(select_range) != 2:
            raise ValueError(f"select={select!r} needs select_range=(min, max)")
        if how in _BY_VALUE:
            return self._by_value(float(select_range[0]), float(select_range[1]), tol, kind)
        first, last = map(operator.index, select_range)
        if not 0 <= first <= last < self.n:
            raise ValueError(
                f"select_range is ({first}, {last}), but needs 0 <= min <= max < {self.n}"
            )
        return self._by_index(first, last - first + 1, tol, kind)

    def _new_outputs(self, count: int, kind: int | None) -> tuple[Array, Array, tuple[object, ...]]:
        """Arrays for the values and the vectors, and the arguments that ask for the vectors."""
        values = self.place.empty((*self.batch, count), self.dtype)
        if kind is None:
            return values, None, ()
        components = (self.n,) if kind == _ALL_COMPONENTS else ()
        vectors = self.place.empty((*self.batch, count, *components), self.dtype)
        return values, vectors, (self.place.view(vectors), kind)

    def _by_index(
        self, first: int, count: int, tol: float, kind: int | None
    ) -> tuple[Array, Array]:
        place = self.place
        values, vectors, more = self._new_outputs(count, kind)
        place.call(_core.eig, self.views, self.statuses, place.view(values), first, tol, *more)
        return values, vectors

    def _by_value(
        self, low: float, high: float, tol: float, kind: int | None
    ) -> tuple[Array, Array]:
        """A first call only counts, so that the results take no more memory than they need."""
        place = self.place
        ranges = place.empty((*self.batch, 2), place.int64)

        def call(count: int, kind: int | None) -> tuple[Array, Array]:
            values, vectors, more = self._new_outputs(count, kind)
            outputs = place.view(values), place.view(ranges)
            place.call(
                _core.eig_between, self.views, self.statuses, *outputs, low, high, tol, *more
            )
            return values, vectors

        call(0, None)
        return call(max(int(ranges[..., 1].max()), 0) if math.prod(self.batch) else 0, kind)


def eigvalsh_tridiagonal(
    d: Array,
    e: Array,
    select: str | int = "a",
    select_range: Sequence[Any] | None = None,
    check_finite: bool = True,
    tol: float = 0.0,
) -> Array:
    """The eigenvalues of symmetric tridiagonal matrices, in ascending order.

    Args:
        d: The diagonals, of shape (..., n).
        e: The off-diagonals, of shape (..., n - 1).
        select: "a" for all eigenvalues, "i" for a range of indices, or "v" for a range of values.
        select_range: (min, max). Indices count from 0, and both ends are included. Values are above
            min and at most max. Where matrices of a batch have different numbers of those, the
            shorter rows end in NaN.
        check_finite: Whether a NaN or an infinity is a ValueError. If not, that matrix gets NaN for
            its eigenvalues, and the call need not wait for the GPU.
        tol: The absolute error to allow. With 0 it is a few roundings of the matrix's norm.
    """
    return _Matrices(d, e, check_finite).solve(select, select_range, tol, None)[0]


def eigh_tridiagonal(
    d: Array,
    e: Array,
    eigvals_only: bool = False,
    select: str | int = "a",
    select_range: Sequence[Any] | None = None,
    check_finite: bool = True,
    tol: float = 0.0,
    *,
    first_components: bool = False,
) -> Any:
    """The eigenvalues `w` and the orthonormal eigenvectors `v`, where v[..., :, i] has w[..., i].

    No vector's first component is negative. With `first_components` the second result is just
    v[..., 0, :], which takes no memory for the rest; its squares are Gauss quadrature's weights.
    With `eigvals_only` the result is `w` alone, and only then does `tol` have an effect. The other
    arguments are those of `eigvalsh_tridiagonal`.
    """
    if eigvals_only:
        return eigvalsh_tridiagonal(d, e, select, select_range, check_finite, tol)
    kind = _FIRST_COMPONENT if first_components else _ALL_COMPONENTS
    values, vectors = _Matrices(d, e, check_finite).solve(select, select_range, 0.0, kind)
    return values, vectors if first_components else vectors.swapaxes(-1, -2)


def eigcount_tridiagonal(d: Array, e: Array, shifts: Array, check_finite: bool = True) -> Array:
    """How many eigenvalues of each matrix lie below each of the shifts.

    The result's shape is the batch's followed by that of `shifts`. A shift that is NaN gets -1, as
    does a matrix that is not finite when that is not checked. The other arguments are those of
    `eigvalsh_tridiagonal`.
    """
    t = _Matrices(d, e, check_finite)
    place, own = t.place, place_of(shifts)
    if own is not place and own is not HOST:
        raise TypeError(f"the matrices are {place}, and the shifts are {own}")
    shifts = own.asarray(shifts)
    check_real(own, shifts, "shifts")
    counts = place.empty((*t.batch, *shifts.shape), place.int64)
    points = own.view(as_type(own, shifts.reshape(-1), own.float64))
    place.call(_core.eig_count, t.views, t.statuses, place.view(counts), points)
    return place.result(counts)
