"""The structs of plugin.h, without the trailing fields that Python does not need.

That header only ever appends fields, so this copy stays valid.
"""

from __future__ import annotations

import ctypes
from collections.abc import Iterable
from ctypes import (
    CFUNCTYPE,
    POINTER,
    c_bool,
    c_char,
    c_char_p,
    c_double,
    c_int,
    c_int64,
    c_size_t,
    c_uint64,
    c_void_p,
)
from enum import IntEnum
from typing import Any, ClassVar, TypeVar

VERSION, MAX_ARRAYS, NOTE_SIZE = 1, 8, 256

AxisKind = IntEnum("AxisKind", ["INTEGER", "HEX", "REAL", "CHOICE"], start=0)
Use = IntEnum("Use", ["UNUSED", "INPUT", "OUTPUT", "INPUT_OUTPUT"], start=0)
Role = IntEnum("Role", ["PLUGIN", "REFERENCE", "BASELINE", "TUNED", "PEER"], start=0)
Memory = IntEnum("Memory", ["HOST", "CUDA", "PAGEABLE"], start=0)


class Result(IntEnum):
    DONE = 0
    FAILED = 1
    DECLINED = -1001
    NO_MEMORY = -1002


def encode(text: str, size: int | None = None) -> bytes:
    """Text for C; with `size`, as much of it as a buffer of so many bytes holds."""
    encoded = text.encode(errors="replace")
    return encoded if size is None else encoded[: size - 1].decode(errors="ignore").encode()


class Sized(ctypes.Structure):
    """A struct that begins with its size. It takes `str` for its text."""

    _fields_: ClassVar[Any] = (("size", c_size_t),)

    def __init__(self, **fields: object) -> None:
        for_c = {name: encode(v) if isinstance(v, str) else v for name, v in fields.items()}
        super().__init__(size=ctypes.sizeof(self), **for_c)


_S = TypeVar("_S", bound=Sized)


def table(kind: type[_S], entries: Iterable[_S]) -> ctypes.Array[_S]:
    """The entries, and one of zeros. It keeps alive all that they point to."""
    given = list(entries)
    return (kind * (len(given) + 1))(*given)


class Axis(Sized):
    _fields_ = (
        ("name", c_char_p),
        ("summary", c_char_p),
        ("kind", c_int),
        ("preset", c_char_p),
        ("least", c_int64),
        ("most", c_int64),
    )


class Family(Sized):
    _fields_ = (
        ("name", c_char_p),
        ("summary", c_char_p),
        ("presets", c_char_p),
        ("data", c_void_p),
    )


class Value(ctypes.Structure):
    _fields_ = (
        ("axis", c_char_p),
        ("text", c_char * 32),
        ("integer", c_int64),
        ("real", c_double),
        ("reserved", c_int64 * 2),
    )

    def plain(self) -> Any:
        """A number, or the word of a choice."""
        text = self.text.decode()
        for number in (lambda digits: int(digits, 0), float):
            try:
                return number(text)
            except ValueError:
                continue
        return text


class Case(Sized):
    _fields_ = (
        ("values", POINTER(Value)),
        ("value_count", c_size_t),
        ("family", POINTER(Family)),
        ("seed", c_uint64),
    )


class Array(ctypes.Structure):
    _fields_ = (
        ("name", c_char_p),
        ("use", c_int),
        ("bits", c_int),
        ("rows", c_int64),
        ("cols", c_int64),
        ("stride", c_int64),
        ("data", c_void_p),
        ("type", c_int),
        ("dimensions", c_int),
        ("shape", c_int64 * 3),
    )


Arrays = Array * MAX_ARRAYS


class Layout(Sized):
    _fields_ = (
        ("arrays", Arrays),
        ("work", c_double),
        ("ceiling", c_char_p),
        ("effort", c_double),
        ("ceiling_work", c_double),
        ("bytes", c_double),
    )


class Call(Sized):
    _fields_ = (
        ("problem", c_char_p),
        ("variant", c_void_p),
        ("of", POINTER(Case)),
        ("arrays", c_void_p),
        ("threads", c_int),
        ("stream", c_void_p),
        ("state", c_void_p),
        ("workspace_bytes", c_size_t),
        ("note", c_char * NOTE_SIZE),
        ("params", POINTER(Value)),
        ("param_count", c_size_t),
    )


class Param(Sized):
    _fields_ = (("name", c_char_p), ("values", c_char_p), ("preset", c_char_p), ("macro", c_char_p))


Step = CFUNCTYPE(c_int, POINTER(Call))
Close = CFUNCTYPE(None, POINTER(Call))


class Variant(Sized):
    _fields_ = (
        ("name", c_char_p),
        ("problem", c_char_p),
        ("role", c_int),
        ("memory", c_int),
        ("threaded", c_bool),
        ("nominal_rate", c_double),
        ("open", Step),
        ("run", Step),
        ("close", Close),
        ("estimate", c_void_p),
        ("in_place", c_bool),
        ("params", POINTER(Param)),
        ("declines", c_void_p),
        ("data", c_void_p),
        ("extensions", c_char_p),
    )


class Files(Sized):
    _fields_ = (
        ("kind", c_int),
        ("measure", c_void_p),
        ("complete", c_void_p),
        ("alter", c_void_p),
        ("batch", c_void_p),
    )


class Verdict(Sized):
    _fields_ = (
        ("check", c_char * 32),
        ("error", c_double),
        ("bound", c_double),
        ("note", c_char * NOTE_SIZE),
        ("other_bound", c_double),
        ("inconclusive", c_bool),
    )


State = POINTER(c_void_p)
Describe = CFUNCTYPE(c_void_p, POINTER(Case), POINTER(Layout))
Generate = CFUNCTYPE(c_void_p, POINTER(Case), c_void_p, State)
Check = CFUNCTYPE(None, POINTER(Case), c_void_p, c_void_p, State, POINTER(Verdict))
Release = CFUNCTYPE(None, c_void_p)


class Problem(Sized):
    _fields_ = (
        ("name", c_char_p),
        ("summary", c_char_p),
        ("rate_unit", c_char_p),
        ("axes", POINTER(Axis)),
        ("families", POINTER(Family)),
        ("variants", POINTER(Variant)),
        ("quick", c_char_p),
        ("full", c_char_p),
        ("describe", Describe),
        ("generate", Generate),
        ("check", Check),
        ("release", Release),
        ("error_unit", c_char_p),
        ("files", POINTER(Files)),
    )


class Module(Sized):
    _fields_ = (
        ("version", c_int),
        ("name", c_char_p),
        ("release", c_char_p),
        ("variants", POINTER(Variant)),
        ("problems", POINTER(Problem)),
    )


def arrays_at(address: int) -> dict[str, Array]:
    """The arrays that a case has, by name."""
    return {array.name.decode(): array for array in Arrays.from_address(address) if array.use}
