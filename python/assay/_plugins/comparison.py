"""Compares an answer with a reference's, entry by entry."""

import math
from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np

from .._places import Array
from .errors import PluginError


class Judgement(NamedTuple):
    error: float
    bound: float
    note: str = ""


def as_outputs(returned: Any, outputs: Mapping[str, Array]) -> dict[str, Array]:
    """What a reference has returned, as an array for each output."""
    if not isinstance(returned, Mapping):
        returned = {next(iter(outputs)): returned}
    if returned.keys() != outputs.keys() or any(value is None for value in returned.values()):
        raise PluginError(f"the reference must return {', '.join(outputs)}")
    right = {name: np.asarray(value) for name, value in returned.items()}
    for name, output in outputs.items():
        if right[name].shape != output.shape:
            raise PluginError(
                f"the reference gives {name} the shape {right[name].shape}, not {output.shape}"
            )
    return right


def _errors(found: Array, right: Array, rtol: Any, atol: Any) -> Array:
    """In tolerances. An infinity or a NaN is right only where the reference has the same."""
    if found.dtype.kind not in "fc":
        return np.where(found == right, 0, math.inf)
    found, right = (a.astype(np.result_type(a, np.float64)) for a in (found, right))
    with np.errstate(all="ignore"):
        errors = abs(found - right) / (atol + rtol * abs(right))
    same = (found == right) | (np.isnan(found) & np.isnan(right))
    return np.where(same, 0, np.where(errors >= 0, errors, math.inf))


def _describe(name: str, found: Array, right: Array, flat_index: int) -> str:
    index = np.unravel_index(flat_index, found.shape)
    place = "".join(f"[{i}]" for i in index)
    return f"{name}{place}: expected {right[index]!s}, found {found[index]!s}"


def within_tolerance(
    outputs: Mapping[str, Array], right: Mapping[str, Array], rtol: Any, atol: Any
) -> Judgement:
    """The error is that of the worst entry."""
    worst = Judgement(0, 1)
    for name, found in outputs.items():
        errors = _errors(found, right[name], rtol, atol)
        if errors.size and errors.max() > worst.error:
            note = _describe(name, found, right[name], int(errors.argmax()))
            worst = Judgement(float(errors.max()), 1, note)
    return worst


def exactly(outputs: Mapping[str, Array], right: Mapping[str, Array]) -> Judgement:
    """The error is the number of wrong entries."""
    count, note = 0, ""
    for name, found in outputs.items():
        wrong = np.flatnonzero(_errors(found, right[name], 0, 0))
        count += wrong.size
        if wrong.size and not note:
            note = _describe(name, found, right[name], int(wrong[0]))
    return Judgement(count, 0, note)
