"""A problem's `describe`, `generate` and `check`, as the engine calls them."""

from __future__ import annotations

import ctypes
import functools
import math
from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np

from .._places import Array
from . import abi, arguments, comparison, errors
from .definitions import Declared, Definitions, Problem, ProblemCode, Skip
from .frameworks import NumPy, Region
from .source import Source

_MAX_AXIS_VALUE = 2**40
_MAX_ENTRIES = 2**52

# The problems in Python, by name. Their arrays may have shapes and types that plugin.h lacks.
defined: dict[str, PythonProblem] = {}

_HOST = NumPy(abi.Call())
_reason = ctypes.create_string_buffer(abi.NOTE_SIZE)


def _as_reason(error: BaseException) -> int:
    _reason.value = abi.encode(errors.report(error), abi.NOTE_SIZE)
    return ctypes.addressof(_reason)


def axes_of(case: abi.Case, problem: PythonProblem | None) -> dict[str, Any]:
    """Each axis as a number or a word. Of a problem in C, only their text tells which is which."""
    values = {value.axis.decode(): value for value in case.values[: case.value_count]}
    if not problem:
        return {name: value.plain() for name, value in values.items()}
    return {
        name: value.text.decode()
        if isinstance(default, list)
        else (value.real if isinstance(default, float) else value.integer)
        for (name, value), default in zip(values.items(), problem.facts.axes.values(), strict=True)
    }


class _Layout(NamedTuple):
    arrays: dict[str, Declared]
    work: float
    bytes: float


def _lay_out(found: Definitions, index: int, axes: dict[str, Any]) -> _Layout:
    code = found.problems[index][1]
    arrays = arguments.call(code.arrays, axes)
    if not isinstance(arrays, Mapping) or not all(isinstance(a, Declared) for a in arrays.values()):
        raise errors.PluginError("arrays must return a dictionary of assay.Input and assay.Output")
    if len(arrays) > abi.MAX_ARRAYS:
        raise errors.PluginError(f"a case may have at most {abi.MAX_ARRAYS} arrays")
    if any(math.prod(max(n, 1) for n in a.shape) > _MAX_ENTRIES for a in arrays.values()):
        raise Skip("the arrays are larger than any memory")
    entries = sum(math.prod(a.shape) for a in arrays.values() if a.use != abi.Use.OUTPUT)
    work = arguments.call(code.work, axes) if code.work else entries
    moved = arguments.call(code.bytes, axes) if code.bytes else 0
    return _Layout(dict(arrays), float(work), float(moved))


@functools.cache
def _interned(name: str) -> bytes:
    """The cache keeps the bytes alive, since the engine holds a pointer to them."""
    return abi.encode(name)


def _as_struct(name: str, declared: Declared) -> abi.Array:
    """To C a complex entry is two reals, and a half or a Boolean is its bits."""
    kind, size = declared.dtype.kind, declared.dtype.itemsize
    *leading, cols = declared.shape or (1,)
    if kind == "c":
        kind, size, cols = "f", size // 2, 2 * cols
    elif kind == "b" or (kind, size) == ("f", 2):
        kind = "u"
    shape = (math.prod(leading[:-1]), leading[-1], cols) if len(leading) > 1 else (*leading, cols)
    return abi.Array(
        name=_interned(name),
        use=declared.use,
        bits=8 * size,
        rows=math.prod(leading),
        cols=cols,
        stride=cols * size,
        type=ord(kind) << 8 | 8 * size,
        dimensions=len(shape),
        shape=shape,
    )


def _axis(name: str, default: Any) -> abi.Axis:
    if isinstance(default, list):
        return abi.Axis(name=name, kind=abi.AxisKind.CHOICE, preset=",".join(default))
    kind = abi.AxisKind.REAL if isinstance(default, float) else abi.AxisKind.INTEGER
    return abi.Axis(name=name, kind=kind, preset=str(default), most=_MAX_AXIS_VALUE)


class PythonProblem:
    def __init__(self, facts: Problem, source: Source, index: int) -> None:
        self.facts, self.source, self.index = facts, source, index
        self.layouts: dict[tuple[Any, ...], _Layout] = {}
        self.references: dict[int, dict[str, Array]] = {}  # by the `state` of their inputs
        defined.setdefault(facts.name, self)

    @property
    def code(self) -> ProblemCode:
        return self.source.definitions().problems[self.index][1]

    def layout(self, axes: dict[str, Any]) -> _Layout:
        key = tuple(axes.values())
        if key not in self.layouts:
            self.layouts[key] = self.source.ask(_lay_out, self.index, axes)
        return self.layouts[key]

    def views(self, framework: NumPy, axes: dict[str, Any], address: int) -> dict[str, Array]:
        placed = abi.arrays_at(address)
        return {
            name: framework.view(Region(placed[name].data, declared.dtype, declared.shape))
            for name, declared in self.layout(axes).arrays.items()
        }

    def _views_except(self, use: abi.Use, axes: dict[str, Any], address: int) -> dict[str, Array]:
        declared = self.layout(axes).arrays
        return {k: a for k, a in self.views(_HOST, axes, address).items() if declared[k].use != use}

    def describe(self, case: Any, to: Any) -> int | None:
        try:
            layout = self.layout(axes_of(case[0], self))
            for i, (name, declared) in enumerate(layout.arrays.items()):
                to[0].arrays[i] = _as_struct(name, declared)
            to[0].work, to[0].bytes = layout.work, layout.bytes
        except BaseException as error:
            return _as_reason(error)
        return None

    def generate(self, case: Any, arrays: int, state: Any) -> int | None:
        try:
            axes = axes_of(case[0], self)
            family = self.code.families[case[0].family[0].name.decode()]
            inputs = self._views_except(abi.Use.OUTPUT, axes, arrays)
            offered = {**axes, "rng": np.random.default_rng(case[0].seed), **inputs}
            # Inputs that were returned would be left as zeros, which nearly any kernel gets right.
            if arguments.call(family, offered) is not None:
                raise errors.PluginError("a family must fill its inputs, and return nothing")
        except BaseException as error:
            return _as_reason(error)
        return None

    def _judge(self, case: abi.Case, before: int, after: int, state: Any) -> comparison.Judgement:
        code, axes = self.code, axes_of(case, self)
        inputs = self._views_except(abi.Use.OUTPUT, axes, before)
        outputs = self._views_except(abi.Use.INPUT, axes, after)
        for view in *inputs.values(), *outputs.values():
            view.flags.writeable = False
        offered = {**axes, **inputs}
        if code.check:
            error, bound = arguments.call(code.check, {**offered, **outputs})
            return comparison.Judgement(float(error), float(bound), "the error is beyond its bound")
        assert code.reference
        if not state[0]:
            right = comparison.as_outputs(arguments.call(code.reference, offered), outputs)
            state[0] = id(right)
            self.references[id(right)] = right
        right = self.references[state[0]]
        if not (code.rtol or code.atol):
            return comparison.exactly(outputs, right)
        limits = (arguments.call(t, offered) if callable(t) else t for t in (code.rtol, code.atol))
        return comparison.within_tolerance(outputs, right, *limits)

    def check(self, case: Any, before: int, after: int, state: Any, to: Any) -> None:
        verdict = to[0]
        try:
            judgement = self._judge(case[0], before, after, state)
            verdict.check = b"check" if self.code.check else b"reference"
        except Skip as reason:
            judgement, verdict.inconclusive = comparison.Judgement(0, 0, str(reason)), True
        except BaseException as error:
            judgement = comparison.Judgement(math.nan, 0, f"in the check: {errors.report(error)}")
        verdict.error, verdict.bound = judgement.error, judgement.bound
        verdict.note = abi.encode(judgement.note, abi.NOTE_SIZE)

    def release(self, state: int) -> None:
        del self.references[state]

    def as_struct(self) -> abi.Problem:
        facts = self.facts
        families = (abi.Family(name=name, summary=text) for name, text in facts.families.items())
        return abi.Problem(
            name=facts.name,
            summary=facts.summary,
            rate_unit=facts.rate_unit,
            axes=abi.table(abi.Axis, (_axis(*item) for item in facts.axes.items())),
            families=abi.table(abi.Family, families),
            quick=facts.quick,
            full=facts.full,
            describe=abi.Describe(self.describe),
            generate=abi.Generate(self.generate),
            check=abi.Check(self.check),
            release=abi.Release(self.release),
            error_unit=facts.error_unit,
            files=ctypes.pointer(abi.Files()),
        )
