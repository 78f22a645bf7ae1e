"""A plug-in's functions get whatever their arguments name."""

import inspect
from collections.abc import Collection, Mapping
from typing import Any

from .definitions import Function
from .errors import PluginError


class MissingArgument(PluginError):
    pass


def choose(function: Function, offered: Collection[str], rest: Collection[str] = ()) -> list[str]:
    """The names that it takes of those offered. Its ``**keywords`` take those of `rest`."""
    chosen: list[str] = []
    for name, parameter in inspect.signature(function).parameters.items():
        if parameter.kind is parameter.VAR_KEYWORD:
            chosen += [other for other in rest if other not in chosen]
        elif name in offered:
            chosen.append(name)
        elif parameter.default is parameter.empty:
            raise MissingArgument(
                f"{getattr(function, '__name__', 'the function')} takes {name}, "
                f"and this case has only {', '.join(offered)}"
            )
    return chosen


def call(function: Function, offered: Mapping[str, Any]) -> Any:
    return function(**{name: offered[name] for name in choose(function, offered, offered)})
