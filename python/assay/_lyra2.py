"""Lyra2 as the Lyra2RE proofs of work use it."""

from __future__ import annotations

import functools
from collections import defaultdict
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from . import _core
from ._operands import as_bytes, broadcast, check_dimensions, common_batch
from ._places import Array, Place, common_place

_BYTES = (bytes, bytearray, memoryview)
_PROOF_OF_WORK_SIZE = {1: 8, 2: 4, 3: 4}  # rows and columns, by version


def _is_list(strings: object) -> bool:
    return isinstance(strings, list | tuple) and all(isinstance(s, _BYTES) for s in strings)


def _join(strings: Sequence[bytes]) -> Array:
    lengths = {len(s) for s in strings} or {0}
    if len(lengths) > 1:
        raise ValueError("beside an array, the strings of a list must all have one length")
    return np.frombuffer(b"".join(strings), np.uint8).reshape(len(strings), lengths.pop())


def _as_array(place: Place, strings: Any, name: str) -> Array:
    if isinstance(strings, _BYTES):
        strings = np.frombuffer(bytes(strings), np.uint8)
    elif _is_list(strings):
        strings = _join([bytes(s) for s in strings])
    strings = place.asarray(strings)
    if place.kind(strings) in "US":
        raise TypeError(f"{name} must be bytes or an array of uint8; encode text first")
    strings = as_bytes(place, strings, name)
    check_dimensions(strings.shape, name, 1)
    return strings


def _hash_arrays(parameters: tuple[int, ...], length: int, passwords: Any, salts: Any) -> Array:
    place = common_place(passwords, salts)
    is_own_salt = salts is passwords
    passwords = _as_array(place, passwords, "passwords")
    salts = passwords if is_own_salt else _as_array(place, salts, "salts")
    batch = common_batch(passwords.shape[:-1], salts.shape[:-1])

    def view(strings: Array) -> _core.View:
        if strings.ndim > 1:  # the library shares a single string itself
            strings = broadcast(place, strings, batch, 1)[..., None, :]
        return place.view(strings, _core.STRIDED)

    digests = place.empty((*batch, length), place.uint8)
    first = view(passwords)
    second = first if is_own_salt else view(salts)
    place.call(_core.lyra2, place.view(digests), first, second, *parameters)
    return digests


def _hash_lists(
    hash_arrays: Callable[[Any, Any], Array], passwords: Any, salts: Any
) -> list[bytes]:
    """The library takes strings of one length, so each pair of lengths is a batch."""
    count = len(salts if isinstance(passwords, _BYTES) else passwords)
    passwords, salts = (
        [bytes(strings)] * count if isinstance(strings, _BYTES) else [bytes(s) for s in strings]
        for strings in (passwords, salts)
    )
    if len(salts) != count:
        raise ValueError(f"there are {count} passwords, but {len(salts)} salts")
    batches = defaultdict(list)
    for i in range(count):
        batches[len(passwords[i]), len(salts[i])].append(i)
    digests = [b""] * count
    for batch in batches.values():
        rows = hash_arrays([passwords[i] for i in batch], [salts[i] for i in batch])
        for i, row in zip(batch, rows, strict=True):
            digests[i] = row.tobytes()
    return digests


def lyra2(
    passwords: Any,
    salts: Any = None,
    *,
    version: int = 3,
    time: int = 1,
    rows: int | None = None,
    cols: int | None = None,
    length: int = 32,
) -> Any:
    """The Lyra2 digest of each password with its salt. This is not for storing passwords.

    Args:
        passwords: Bytes, a list of bytes of any lengths, or an array of shape (..., size).
        salts: Likewise. One salt serves a whole batch. By default each password is its own salt.
        version: 1, 2 or 3, as in Lyra2RE, Lyra2REv2 and Lyra2REv3.
        time: The passes over the matrix.
        rows: The matrix's rows; by default those of the version's proof of work.
        cols: Likewise its columns, of 96 bytes each.
        length: The bytes of a digest.

    Returns:
        An array of shape (..., length) if an argument is an array. Otherwise a list of bytes if
        one is a list, and otherwise bytes.
    """
    if version not in _PROOF_OF_WORK_SIZE:
        raise ValueError(f"version is {version!r}, but must be 1, 2 or 3")
    if length < 1:
        raise ValueError(f"length is {length}, but must be 1 or more")
    size = _PROOF_OF_WORK_SIZE[version]
    parameters = (version, time, size if rows is None else rows, size if cols is None else cols)
    salts = passwords if salts is None else salts
    if isinstance(passwords, _BYTES) and isinstance(salts, _BYTES):
        return _hash_arrays(parameters, length, passwords, salts).tobytes()
    if all(isinstance(strings, _BYTES) or _is_list(strings) for strings in (passwords, salts)):
        return _hash_lists(functools.partial(_hash_arrays, parameters, length), passwords, salts)
    return _hash_arrays(parameters, length, passwords, salts)
