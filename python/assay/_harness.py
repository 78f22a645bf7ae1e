"""Runs the `assay` command, and returns its rows."""

import inspect
import os
import shlex
import subprocess
import tempfile
from collections.abc import Iterator, Sequence
from typing import TypeAlias

from _assay_launcher import PROGRAM, environment

from ._plugins.definitions import being_collected
from ._results import Row, load

_Path: TypeAlias = str | os.PathLike[str]

_CHECK_FAILED, _BAD_INPUT = 1, 2  # exit statuses


class CheckError(AssertionError):
    """A variant gave a wrong answer, crashed or timed out. `rows` has all the rows of the run."""

    def __init__(self, message: str, rows: Sequence[Row] = ()) -> None:
        super().__init__(message)
        self.rows = list(rows)


def _file_of(plugin: object) -> object:
    """A function or a module stands for the file that defines it."""
    if not (inspect.ismodule(plugin) or callable(plugin)):
        return plugin
    file = getattr(inspect.getmodule(plugin), "__file__", None)
    if not file:
        raise ValueError(
            "a plug-in must be in a file, since it runs in other processes; "
            "in a notebook, begin its cell with %%writefile kernel.py"
        )
    return file


def _flags(options: dict[str, object]) -> Iterator[str]:
    for name, given in options.items():
        flag = "--" + name.replace("_", "-")
        for value in given if isinstance(given, list | tuple) else [given]:
            value = _file_of(value) if name == "plugin" else value
            if value is True:
                yield flag
            elif value is not False and value is not None:
                yield f"{flag}={os.fspath(value) if isinstance(value, os.PathLike) else value}"


def _run(
    command: str, cases: str | Sequence[_Path], out: _Path | None, options: dict[str, object]
) -> list[Row]:
    __tracebackhide__ = True  # pytest then shows the caller's line
    if being_collected:  # each worker would start the run again
        raise RuntimeError(f'in a plug-in, call assay.{command} under if __name__ == "__main__"')
    if out is None:
        with tempfile.TemporaryDirectory(prefix="assay-") as scratch:
            return _run(command, cases, scratch, options)
    arguments = shlex.split(cases) if isinstance(cases, str) else cases
    done = subprocess.run(
        [PROGRAM, command, *arguments, *_flags({**options, "out": out})],
        env=environment(),
        stdin=subprocess.DEVNULL,
        capture_output=True,
        encoding="utf-8",
        errors="replace",
        check=False,
    )
    if done.returncode == 0:
        return load(out)
    if done.returncode == _CHECK_FAILED:
        raise CheckError((done.stdout + done.stderr).strip(), load(out))
    if done.returncode == _BAD_INPUT:
        raise ValueError(done.stderr.strip())
    raise RuntimeError(done.stderr.strip() or f"assay ended with status {done.returncode}")


def sweep(
    cases: str | Sequence[_Path], *, out: _Path | None = None, **options: object
) -> list[Row]:
    """Check and time variants, as `assay sweep` does, and return the rows as `load` does.

    Args:
        cases: What follows the command, such as "det n=2:64:x2", as one string or a list.
        out: The folder for the results. By default they are not kept.
        **options: The command's options: `samples=5` is `--samples 5`, `require_gpu=True` is
            `--require-gpu`, and a list repeats an option. `plugin` takes a file, or a function or
            module that is defined in one.

    Raises:
        CheckError: A row failed.
        ValueError: The command or an input is bad.
        RuntimeError: The machine lacks something, or every row was skipped.
    """
    __tracebackhide__ = True
    return _run("sweep", cases, out, options)


def verify(
    cases: str | Sequence[_Path] = "", *, out: _Path | None = None, **options: object
) -> list[Row]:
    """Check variants, as `assay verify` does. Arguments, rows and errors are those of `sweep`."""
    __tracebackhide__ = True
    return _run("verify", cases, out, options)
