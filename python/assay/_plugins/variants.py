"""A variant's `open`, `run` and `close`, as the engine calls them."""

from __future__ import annotations

import ctypes
import functools
import os
from collections.abc import Callable
from typing import Any

import numpy as np

from .._bits import row_bytes
from .._places import Array
from ..gf2 import Packed
from . import abi, arguments, errors, problems, processes
from .definitions import Skip, Variant, VariantCode
from .frameworks import NumPy, Region, framework_for

# What an array of a plug-in in C holds if it names no type, by the bits of an entry.
_UNTYPED_KINDS = {32: "f", 64: "f"}

# Exceptions that say that the machine is too small. They go by name, to spare the imports.
_RESOURCE_ERRORS = {
    "MemoryError": abi.Result.NO_MEMORY,
    "OutOfMemoryError": abi.Result.NO_MEMORY,
    "OutOfResources": abi.Result.DECLINED,  # Triton's, for too much shared memory or too many warps
}

_ARRAYS_BYTES = ctypes.sizeof(abi.Arrays)


def _natural_view(framework: NumPy, array: abi.Array) -> Array:
    if array.bits not in (1, 8, 16, 32, 64):
        raise Skip(f"{array.name.decode()} has entries of {array.bits} bits, which NumPy lacks")
    kind = chr(array.type >> 8) if array.type else _UNTYPED_KINDS.get(array.bits, "u")
    dtype = np.dtype(f"{kind}{max(array.bits // 8, 1)}")
    shape = tuple(array.shape[: array.dimensions]) or (array.rows, array.cols)
    if len(shape) == 1 and array.rows != 1:  # a column
        if array.bits > 1:
            return framework.view(Region(array.data, dtype, shape, (array.stride,)))
        shape = (array.rows, 1)
    matrix_rows = shape[1] if len(shape) == 3 else 0
    strides = (matrix_rows * array.stride, array.stride, dtype.itemsize)[-len(shape) :]
    if array.bits > 1:
        return framework.view(Region(array.data, dtype, shape, strides))
    in_bytes = (*shape[:-1], row_bytes(array.cols))
    return Packed(framework.view(Region(array.data, dtype, in_bytes, strides)), array.cols)


def _parameter(value: abi.Value, listed: list[Any]) -> Any:
    plain = value.plain()
    same = (own for own in listed if str(own) == value.text.decode() or own == plain)
    return next(same, plain)


class _Row:
    """One variant at work on one case."""

    def __init__(self, variant: Variant, code: VariantCode, call: abi.Call) -> None:
        self.function = code.function
        self.problem = problems.defined.get(call.problem.decode())
        self.axes = problems.axes_of(call.of.contents, self.problem)
        family = call.of[0].family[0].name.decode() if call.of[0].family else None
        self.settings = {**self.axes, "threads": call.threads, "family": family}
        for value in call.params[: call.param_count] if code.params else []:
            name = value.axis.decode()
            self.settings[name] = _parameter(value, code.params[name])
        self.taken = self._choose_arguments(abi.arrays_at(call.arrays))
        self.framework = framework_for(variant.framework, variant.memory)(call)
        self.bound_to = b""
        self.bound: Callable[[], object] = self.function
        # A pool's threads inherit the affinity of this one, which a sweep has pinned.
        self.pinned_to = os.sched_getaffinity(0)
        if call.threads > 1 and variant.threaded:
            os.sched_setaffinity(0, processes.all_cores)

    def _choose_arguments(self, arrays: dict[str, abi.Array]) -> list[str]:
        try:
            taken = arguments.choose(self.function, {**arrays, **self.settings}, arrays)
        except arguments.MissingArgument as error:
            raise Skip(str(error)) from None
        for name, array in arrays.items():
            if array.use != abi.Use.INPUT and name not in taken:
                raise Skip(f"this case has the output {name}, which the variant does not take")
        return taken

    def _bind(self, address: int) -> Callable[[], object]:
        if self.problem:
            views = self.problem.views(self.framework, self.axes, address)
        else:
            arrays = abi.arrays_at(address).items()
            views = {k: _natural_view(self.framework, a) for k, a in arrays if k in self.taken}
        offered = {**self.settings, **views}
        given = {name: offered[name] for name in self.taken}
        return self.framework.wrap(functools.partial(self.function, **given))

    def run(self, address: int) -> None:
        # Every call has its arrays at the same place, so only the warm-up pays for the views.
        layout = ctypes.string_at(address, _ARRAYS_BYTES)
        if layout != self.bound_to:
            self.bound, self.bound_to = self._bind(address), layout
        self.bound()

    def close(self) -> None:
        if len(self.pinned_to) < len(os.sched_getaffinity(0)):
            os.sched_setaffinity(0, self.pinned_to)
        self.framework.close()


_open_rows: dict[int, _Row] = {}


def _fail(call: abi.Call, error: BaseException) -> abi.Result:
    call.note = abi.encode(errors.report(error), abi.NOTE_SIZE)
    if isinstance(error, Skip):
        return abi.Result.DECLINED
    for kind in type(error).__mro__:
        if kind.__name__ in _RESOURCE_ERRORS:
            return _RESOURCE_ERRORS[kind.__name__]
    return abi.Result.FAILED


def _run(pointer: Any) -> int:
    call = pointer[0]
    try:
        _open_rows[call.state].run(call.arrays)
    except BaseException as error:
        return _fail(call, error)
    return 0  # Result.DONE, without a look-up inside the timed call


def _close(pointer: Any) -> None:
    _open_rows.pop(pointer[0].state).close()


def as_struct(variant: Variant, code: Callable[[], VariantCode], role: abi.Role) -> abi.Variant:
    """`code` is asked for in the process that runs the variant."""

    def open_row(pointer: Any) -> int:
        call = pointer[0]
        try:
            row = _Row(variant, code(), call)
        except BaseException as error:
            return _fail(call, error)
        call.state = id(row)
        _open_rows[id(row)] = row
        return abi.Result.DONE

    params = [
        abi.Param(name=name, values=",".join(values), preset=variant.presets.get(name))
        for name, values in variant.params.items()
    ]
    return abi.Variant(
        name=variant.name,
        problem=variant.problem,
        role=role,
        memory=variant.memory,
        threaded=variant.threaded,
        nominal_rate=variant.nominal_rate,
        open=abi.Step(open_row),
        run=abi.Step(_run),
        close=abi.Close(_close),
        in_place=variant.in_place,
        params=abi.table(abi.Param, params) if params else None,
        extensions="*",  # it skips any case with an output that it does not take
    )
