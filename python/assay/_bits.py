"""Packs entries of 0 and 1 into rows of whole 64-bit words, lowest bit first, and unpacks them.

The words are held as bytes, which every framework has. On the GPU its own operations do the work.
"""

from typing import Any

import numpy as np

from . import _core
from ._operands import as_bytes, check_dimensions, entry_error
from ._places import HOST, Array, Place


def row_bytes(cols: int) -> int:
    return (cols + 63) // 64 * 8


def pack_dense(place: Place, a: Array, name: str) -> Array:
    entries = as_bytes(place, a, name, order=2)
    shape = entries.shape
    check_dimensions(shape, name, 1)
    if place.gpu is None:
        bits = place.empty((*shape[:-1], row_bytes(shape[-1])), place.uint8)
        if _core.pack(place.view(bits), place.view(entries, _core.STRIDED)):
            return bits
    elif a.dtype == place.bool_ or 0 in shape or entries.max() <= 1:
        return pack_by_framework(place, entries)
    raise entry_error(entries, entries > 1, name, order=2)


def pack_by_framework(place: Place, entries: Array) -> Array:
    *leading, cols = entries.shape
    width = row_bytes(cols)
    if 8 * width > cols:
        padding = place.zeros((*leading, 8 * width - cols), place.uint8)
        entries = place.xp.concatenate([entries, padding], axis=-1)
    octets = entries.reshape((*leading, width, 8))
    return (octets << place.arange(8, place.uint8)).sum(axis=-1, dtype=place.uint8)


def pack_sparse(a: Any, name: str) -> Array:
    """Packs one of SciPy's sparse matrices without making it dense."""
    coo = a.tocoo(copy=True)
    coo.sum_duplicates()
    values = as_bytes(HOST, coo.data, name, order=2)
    if (values > 1).any():
        raise entry_error(values, values > 1, name, order=2)
    *leading, col = getattr(coo, "coords", None) or (coo.row, coo.col)
    bits = np.zeros((*coo.shape[:-1], row_bytes(coo.shape[-1])), np.uint8)
    np.bitwise_or.at(bits, (*leading, col // 8), values << (col % 8).astype(np.uint8))
    return bits


def unpack(place: Place, bits: Array, cols: int) -> Array:
    if place.gpu is not None:
        return unpack_by_framework(place, bits, cols)
    entries = place.empty((*bits.shape[:-1], cols), place.uint8)
    _core.unpack(place.view(entries), place.view(bits, _core.STRIDED))
    return entries


def unpack_by_framework(place: Place, bits: Array, cols: int) -> Array:
    *leading, width = bits.shape
    octets = bits[..., None] >> place.arange(8, place.uint8)
    return octets.reshape((*leading, 8 * width))[..., :cols] & 1
