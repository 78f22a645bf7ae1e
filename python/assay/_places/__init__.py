"""Finds the place of a call's arrays: their framework, and their device in it."""

import importlib
import sys
from collections.abc import Callable

import numpy as np

from .place import HOST, Array, Place, Shape

__all__ = ["HOST", "Array", "Place", "Shape", "common_place", "place_of"]

# Each framework's class of arrays. Its module here has the same name, and is imported only when
# such an array turns up.
_ARRAY_CLASSES = {"torch": "Tensor", "cupy": "ndarray", "jax": "Array"}

_finders: dict[type, Callable[[Array], Place] | None] = {np.ndarray: None}


def _finder_for(a: object) -> Callable[[Array], Place] | None:
    for framework, name in _ARRAY_CLASSES.items():
        if isinstance(a, getattr(sys.modules.get(framework), name, ())):
            module = importlib.import_module(f"{__name__}.{framework}")
            finder: Callable[[Array], Place] = module.place_of
            return finder
    return None


def place_of(a: object) -> Place:
    """Where `a` is. Whatever belongs to no other framework is left to NumPy."""
    try:
        finder = _finders[type(a)]
    except KeyError:
        finder = _finders[type(a)] = _finder_for(a)
    return HOST if finder is None else finder(a)


def common_place(a: object, b: object) -> Place:
    """Where a call on both runs. NumPy arrays and lists follow the other operand."""
    first, second = place_of(a), place_of(b)
    if first is second or second is HOST:
        return first
    if first is HOST:
        return second
    raise TypeError(f"one operand is {first}, and another is {second}")
