"""What a plug-in's author writes: variants and problems."""

from __future__ import annotations

import inspect
import numbers
import operator
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Any, ClassVar, Literal, TypeAlias, TypeVar

import numpy as np
from numpy.typing import DTypeLike

from . import abi

Function: TypeAlias = Callable[..., Any]
_F = TypeVar("_F", bound=Function)


class Skip(Exception):
    """Raise this, with the reason, for a case that your variant or problem does not do."""


class Declared:
    """The shape and type of one of a problem's arrays."""

    use: ClassVar[abi.Use]

    def __init__(self, shape: int | Sequence[int], dtype: DTypeLike = np.float64) -> None:
        self.shape = tuple(map(operator.index, shape if isinstance(shape, Sequence) else [shape]))
        self.dtype = np.dtype(dtype)
        if self.dtype.kind not in "biufc" or self.dtype.char in "gG" or not self.dtype.isnative:
            raise TypeError(f"an array cannot have entries of type {self.dtype}")
        if any(length < 0 for length in self.shape):
            raise ValueError(f"an array cannot have the shape {self.shape}")


class Input(Declared):
    """An array of this shape and type, which variants read."""

    use = abi.Use.INPUT


class Output(Declared):
    """An array of this shape and type, which variants fill."""

    use = abi.Use.OUTPUT


class InputOutput(Declared):
    """An array of this shape and type, which variants update."""

    use = abi.Use.INPUT_OUTPUT


@dataclass(frozen=True)
class Variant:
    """All of a variant but its function, so that another process can be told of it."""

    problem: str
    name: str
    framework: str
    memory: abi.Memory
    params: dict[str, list[str]]
    presets: dict[str, str]
    threaded: bool
    in_place: bool
    nominal_rate: float


@dataclass(frozen=True)
class Problem:
    """Likewise, all of a problem but its functions."""

    name: str
    summary: str
    axes: dict[str, Any]
    families: dict[str, str]  # their summaries
    rate_unit: str
    error_unit: str | None
    quick: str | None
    full: str | None


@dataclass(frozen=True)
class VariantCode:
    function: Function
    params: dict[str, list[Any]]


@dataclass(frozen=True)
class ProblemCode:
    arrays: Function
    families: dict[str, Function]
    reference: Function | None
    check: Function | None
    rtol: float | Function
    atol: float | Function
    work: Function | None
    bytes: Function | None


@dataclass
class Definitions:
    variants: list[tuple[Variant, VariantCode]] = field(default_factory=list)
    problems: list[tuple[Problem, ProblemCode]] = field(default_factory=list)


# Holds one entry while a plug-in is being imported. At other times a definition has no effect.
being_collected: list[Definitions] = []


@contextmanager
def collecting() -> Iterator[Definitions]:
    being_collected.append(Definitions())
    try:
        yield being_collected[-1]
    finally:
        being_collected.pop()


_MEMORIES = {
    ("numpy", None): abi.Memory.HOST,
    ("numpy", "cpu"): abi.Memory.HOST,
    ("numpy", "cuda"): abi.Memory.PAGEABLE,
    ("torch", None): abi.Memory.CUDA,
    ("torch", "cpu"): abi.Memory.HOST,
    ("torch", "cuda"): abi.Memory.CUDA,
    ("cupy", None): abi.Memory.CUDA,
    ("cupy", "cuda"): abi.Memory.CUDA,
}


def _name_of(function: Function) -> str:
    return function.__name__.replace("_", "-")


def _presets(function: Function, params: Iterable[str]) -> dict[str, str]:
    taken = inspect.signature(function).parameters
    for name in params:
        if name not in taken:
            raise TypeError(f"params has {name!r}, but the function takes no such argument")
    defaults = {name: taken[name].default for name in params}
    return {k: str(v) for k, v in defaults.items() if v is not inspect.Parameter.empty}


def variant(
    problem: str,
    *,
    name: str | None = None,
    framework: Literal["numpy", "torch", "cupy"] = "numpy",
    device: Literal["cpu", "cuda"] | None = None,
    params: Mapping[str, Iterable[object]] | None = None,
    threaded: bool = False,
    in_place: bool = False,
    nominal_rate: float = 0,
) -> Callable[[_F], _F]:
    """Make the decorated function a variant of a problem, in a file given to ``--plugin``.

    The function gets what its arguments name: the case's arrays, its axes, the variant's
    parameters, `threads` and `family`. It fills every output. A case is skipped if it lacks an
    argument that has no default, or has an output that the function does not take.

    Args:
        problem: As `assay list` names it.
        name: By default the function's, with hyphens for underscores.
        framework: The kind of the arrays. Triton's kernels take those of "torch".
        device: By default "cpu" for NumPy, and otherwise "cuda". A NumPy variant on "cuda" makes
            its own transfers, inside the time.
        params: The values of each parameter, for `assay tune`. Its default is that of the
            function's argument, or else the first value.
        threaded: Whether it uses `threads` threads on the CPU. Otherwise it is timed on one core.
        in_place: Whether it overwrites its inputs.
        nominal_rate: Roughly its rate, from which a sweep skips sizes that would take too long.
    """
    if not isinstance(problem, str):
        raise TypeError('name the problem, as in @assay.variant("det")')
    if (framework, device) not in _MEMORIES:
        raise ValueError(
            f"framework={framework!r} and device={device!r} make no variant; the frameworks are "
            "'numpy' and 'torch' on 'cpu' or 'cuda', and 'cupy' on 'cuda'"
        )
    values = {key: list(given) for key, given in (params or {}).items()}

    def define(function: _F) -> _F:
        facts = Variant(
            problem,
            _name_of(function) if name is None else name,
            framework,
            _MEMORIES[framework, device],
            {key: [str(value) for value in given] for key, given in values.items()},
            _presets(function, values),
            threaded,
            in_place,
            nominal_rate,
        )
        for found in being_collected:
            found.variants.append((facts, VariantCode(function, values)))
        return function

    return define


def _plain_axis(name: str, default: object) -> int | float | str | list[str]:
    if isinstance(default, str):
        return default
    if isinstance(default, list | tuple) and all(isinstance(choice, str) for choice in default):
        return list(default)
    if isinstance(default, numbers.Real):
        return int(default) if isinstance(default, numbers.Integral) else float(default)
    raise TypeError(
        f"the axis {name} has the default {default!r}, but needs a number, "
        "an earlier axis such as 'n*2', or a list of words"
    )


def _lines(cases: str | Sequence[str] | None) -> str | None:
    return cases if cases is None or isinstance(cases, str) else "\n".join(cases)


def problem(
    name: str,
    *,
    axes: Mapping[str, float | str | Sequence[str]],
    arrays: Callable[..., Mapping[str, Declared]],
    families: Sequence[Function],
    reference: Function | None = None,
    rtol: float | Function = 0,
    atol: float | Function = 0,
    check: Callable[..., tuple[float, float]] | None = None,
    work: Callable[..., float] | None = None,
    rate_unit: str = "entries/s",
    bytes: Callable[..., float] | None = None,
    quick: str | Sequence[str] | None = None,
    full: str | Sequence[str] | None = None,
    summary: str = "",
) -> None:
    """Define a problem, in a file given to ``--plugin``.

    Each function gets the axes that its arguments name. Arrays are NumPy's, and named likewise.

    Args:
        name: For commands, and for `variant`.
        axes: The default of each: an integer, a float, an earlier axis such as "n*2", or a list of
            words with the default first. Figures are drawn against the first axis.
        arrays: Returns an `Input`, `Output` or `InputOutput` for each array's name.
        families: Functions that fill the inputs, from the `numpy.random.Generator` in `rng`. The
            first is the default.
        reference: Returns the right output for the inputs, or a dictionary if there are several.
        rtol: A real entry may be wrong by ``atol + rtol * abs(right)``; an integer must be exact.
        atol: Either is a number, or a function of the inputs that returns a number or an array.
        check: In place of `reference`, gets inputs and outputs, and returns (error, bound).
        work: Returns what the rate counts; by default the entries of the inputs.
        rate_unit: The unit of that rate.
        bytes: Returns the least bytes that must be read and written, for the roofline.
        quick: The cases of `assay verify`, as lines such as "n=1,33,1000 batch=1,7".
        full: Those that ``--level full`` adds.
        summary: For `assay list`.
    """
    if (reference is None) == (check is None):
        raise TypeError("a problem needs either reference or check")
    named = {_name_of(family): family for family in families}
    facts = Problem(
        name,
        summary,
        {axis: _plain_axis(axis, default) for axis, default in axes.items()},
        {key: (inspect.getdoc(family) or "").partition("\n")[0] for key, family in named.items()},
        rate_unit,
        "absolute" if check else "tolerances" if rtol or atol else None,
        _lines(quick),
        _lines(full),
    )
    code = ProblemCode(arrays, named, reference, check, rtol, atol, work, bytes)
    for found in being_collected:
        found.problems.append((facts, code))
