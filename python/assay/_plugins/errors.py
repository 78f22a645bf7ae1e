"""Turns an exception in a plug-in into a row's note, and a traceback on standard error."""

import sys
import traceback
from pathlib import Path

from .definitions import Skip

_PACKAGE = str(Path(__file__).parent)
_printed: set[tuple[object, ...]] = set()


class PluginError(Exception):
    """A mistake in a plug-in, which is reported without a traceback."""


def report(error: BaseException) -> str:
    """The note. Many rows may fail at one place, so each traceback is printed only once."""
    if isinstance(error, Skip | PluginError):
        return str(error)
    full = traceback.TracebackException.from_exception(error)
    frames = [f for f in full.stack if not f.filename.startswith((_PACKAGE, "<frozen"))]
    full.stack = traceback.StackSummary.from_list(frames)
    key = (type(error), *((frame.filename, frame.lineno) for frame in frames))
    if key not in _printed:
        _printed.add(key)
        sys.stderr.write("".join(full.format()))
    # The places come first, since a compiler's message can be far longer than a note.
    ends = frames[:1] + frames[1:][-1:]
    places = " > ".join(f"{Path(frame.filename).name}:{frame.lineno}" for frame in ends)
    message = " ".join(str(error).split())
    return ": ".join(filter(None, [places, type(error).__name__, message]))
