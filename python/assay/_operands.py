"""The types and shapes of operands."""

import numpy as np

from ._places import Array, Place, Shape
from ._places.place import DType


def check_real(place: Place, a: Array, name: str) -> None:
    if place.kind(a) not in "biuf":
        raise TypeError(f"{name} has entries of type {a.dtype}, but they must be real numbers")


def real_type(place: Place, a: Array, name: str) -> DType:
    """The type to compute in: float32 for it and narrower floats, and otherwise doubles."""
    dtype = a.dtype
    if dtype == place.float64 or dtype == place.float32:
        return dtype
    check_real(place, a, name)
    if place.kind(a) != "f":
        return place.widest_float
    bits = place.xp.finfo(dtype).bits
    if bits > 64:
        raise TypeError(f"{name} has entries of type {dtype}, which is wider than float64")
    return place.float64 if bits == 64 else place.float32


def as_type(place: Place, a: Array, dtype: DType) -> Array:
    return a if a.dtype == dtype else place.astype(a, dtype)


def entry_error(a: Array, wrong: Array, name: str, order: int) -> ValueError:
    allowed = "0 or 1" if order == 2 else f"whole numbers from 0 to {order - 1}"
    return ValueError(f"{name} holds {a[wrong][0].item()}, but its entries must be {allowed}")


def as_bytes(place: Place, a: Array, name: str, order: int = 256) -> Array:
    """`a` as uint8, or an error if an entry does not fit. `order` serves only the message."""
    if a.dtype == place.uint8:
        return a
    if a.dtype == place.bool_:
        return a.view(place.uint8)
    check_real(place, a, name)
    narrowed = place.astype(a, place.uint8)
    changed = narrowed != a
    if place.xp.count_nonzero(changed):
        raise entry_error(a, changed, name, order)
    return narrowed


def check_dimensions(shape: Shape, name: str, least: int) -> None:
    if len(shape) < least:
        what = "a matrix" if least == 2 else "a vector"
        raise ValueError(f"{name} has shape {tuple(shape)}, but must be {what} or a batch of them")


def check_square(shape: Shape, name: str) -> None:
    if len(shape) < 2 or shape[-1] != shape[-2]:
        raise np.linalg.LinAlgError(
            f"{name} has shape {tuple(shape)}, but must be a square matrix or a batch of them"
        )


def common_batch(first: Shape, second: Shape) -> Shape:
    """The batch that two others broadcast to."""
    if first == second or not second:
        return first
    try:
        return np.broadcast_shapes(first, second)
    except ValueError:
        raise ValueError(
            f"batches of shapes {tuple(first)} and {tuple(second)} cannot be broadcast together"
        ) from None


def broadcast(place: Place, a: Array, batch: Shape, core: int) -> Array:
    """`a` with that batch before its last `core` dimensions."""
    shape = a.shape
    return a if shape[:-core] == batch else place.xp.broadcast_to(a, (*batch, *shape[-core:]))
