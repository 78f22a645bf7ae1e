"""The library's contexts and their options.

A context serves one thread, and its workspace one stream. So each thread keeps a context for every
GPU and stream that it has used, and no call needs a lock or an event.
"""

import itertools
import operator
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Any, NamedTuple

from . import _core


class Options(NamedTuple):
    method: str | None = None
    device: int | None = None
    threads: int = 0
    memory_limit: int = 0


DEFAULTS = Options()
current_options = ContextVar("assay.options", default=DEFAULTS)


class Context:
    """One of the library's contexts, with the options and the polynomial last set on it."""

    __slots__ = ("default_method", "handle", "options", "polynomial")

    def __init__(self, gpu: int | None, stream: int, default_method: str) -> None:
        self.handle = _core.create_context(stream)
        self.default_method = default_method
        self.options: Options | None = None
        self.polynomial: int | None = None
        if gpu is not None:
            _core.set_device(self.handle, gpu)

    def set_options(self, chosen: Options) -> None:
        self.options = None  # in case only some are accepted
        method = self.default_method if chosen.method is None else chosen.method
        _core.set_options(self.handle, method, chosen.threads, chosen.memory_limit)
        self.options = chosen

    def set_polynomial(self, polynomial: int) -> None:
        # Making a field's tables takes far longer than a small product.
        if polynomial != self.polynomial:
            _core.set_polynomial(self.handle, polynomial)
            self.polynomial = polynomial


class _PerThread(threading.local):
    def __init__(self) -> None:
        self.contexts: dict[tuple[int | None, int, str], Context] = {}


_per_thread = _PerThread()


def find_context(gpu: int | None, stream: int, chosen: Options) -> Context:
    """The calling thread's context for arrays on that GPU, or in host memory for None."""
    key = (chosen.device, stream, "cpu") if gpu is None else (gpu, stream, "cuda")
    context = _per_thread.contexts.get(key)
    if context is None:
        context = _per_thread.contexts[key] = Context(*key)
    if context.options is not chosen:
        context.set_options(chosen)
    return context


def _nonnegative(name: str, value: int) -> int:
    if operator.index(value) < 0:
        raise ValueError(f"{name} is {value}, but must be 0 or more")
    return value


@contextmanager
def options(
    *,
    method: str | None = None,
    device: int | None = None,
    threads: int | None = None,
    memory_limit: int | None = None,
) -> Iterator[None]:
    """Set options for the calls that this thread makes within a ``with`` block.

    Args:
        method: "cpu", "cuda", or another of `methods`. Arrays are copied to where it runs. By
            default a call runs where its arrays are.
        device: The GPU for arrays in host memory. Arrays on a GPU always use their own.
        threads: The most CPU threads of a call; 0 leaves that to OpenMP.
        memory_limit: The most bytes of workspace on the GPU; 0 is no limit.

    What is not given stays as the enclosing block has it.
    """
    numbers = {"device": device, "threads": threads, "memory_limit": memory_limit}
    changes: dict[str, Any] = {k: _nonnegative(k, v) for k, v in numbers.items() if v is not None}
    if method is not None:
        changes["method"] = method
    chosen = current_options.get()._replace(**changes)
    find_context(None, 0, chosen)  # refuses a bad option here, and not at some later call
    token = current_options.set(chosen)
    try:
        yield
    finally:
        current_options.reset(token)


def methods(problem: str) -> list[str]:
    """The methods that can run here, for a problem such as "det", "gf2-mul" or "gf256-rref"."""
    every = (_core.method_name(problem, index) for index in itertools.count())
    names = list(iter(every.__next__, None))
    if not names:
        raise ValueError(f"there is no problem {problem!r}; the command 'assay list' names them")
    context = find_context(None, 0, current_options.get())
    return [name for name in names if _core.can_run(context.handle, problem, name)]


def release_workspace() -> int:
    """Free the memory that this thread's calls have kept, and return how many bytes that was.

    This waits for the GPU. CUDA graphs that hold this thread's calls must not be replayed after it.
    """
    contexts = _per_thread.contexts
    held = sum(_core.workspace_bytes(context.handle) for context in contexts.values())
    contexts.clear()
    return held
