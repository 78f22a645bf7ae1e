"""A plug-in's file.

Importing one may start CUDA or OpenMP, after which a process can no longer fork workers. So the
main process does not import it. It puts its questions to a child, and each worker imports the file
for itself.
"""

from __future__ import annotations

import hashlib
import os
import sys
from collections.abc import Callable
from multiprocessing.connection import Connection, Pipe
from pathlib import Path
from signal import SIGKILL, strsignal
from types import ModuleType
from typing import Any, NamedTuple, NoReturn, TypeVar

from . import errors, processes
from .definitions import Definitions, Problem, Variant, collecting

_T = TypeVar("_T")

# The names in sys.modules of the last plug-in, and of the modules that lie beside it.
_own_modules: list[str] = []


class Contents(NamedTuple):
    variants: list[Variant]
    problems: list[Problem]
    checksum: str
    packages: dict[str, str]  # their versions


def _lies_in(folder: Path, name: str) -> bool:
    file = getattr(sys.modules[name], "__file__", None)
    top = name.partition(".")[0]
    return isinstance(file, str) and (
        Path(file) == folder / f"{top}.py" or Path(file).is_relative_to(folder / top)
    )


def _import(path: Path) -> tuple[Definitions, str]:
    """Also returns a checksum of the file, and of the modules beside it that it imports."""
    # Two plug-ins may be two versions of the same files.
    while _own_modules:
        sys.modules.pop(_own_modules.pop(), None)
    sys.path.insert(0, str(path.parent))
    name = f"{path.stem}_plugin" if path.stem in sys.modules else path.stem
    before = {name, *sys.modules}
    module = sys.modules[name] = ModuleType(name)
    module.__file__ = str(path)
    _own_modules.append(name)
    with collecting() as found:
        exec(compile(path.read_bytes(), path, "exec", dont_inherit=True), vars(module))
    _own_modules.extend(sorted(m for m in sys.modules.keys() - before if _lies_in(path.parent, m)))
    files = [path, *(Path(str(sys.modules[own].__file__)) for own in _own_modules[1:])]
    return found, hashlib.sha256(b"".join(map(Path.read_bytes, files))).hexdigest()[:12]


def _versions() -> dict[str, str]:
    packages = sys.modules.keys() - sys.stdlib_module_names - {"assay"}
    public = sorted(name for name in packages if "." not in name and not name.startswith("_"))
    versions = {n: getattr(sys.modules[n], "__dict__", {}).get("__version__") for n in public}
    return {name: str(version) for name, version in versions.items() if isinstance(version, str)}


def _facts(found: Definitions) -> tuple[list[Variant], list[Problem], dict[str, str]]:
    return (
        [facts for facts, _ in found.variants],
        [facts for facts, _ in found.problems],
        _versions(),
    )


class Source:
    def __init__(self, path: Path) -> None:
        self._path = path
        self._main_process = os.getpid()
        self._checksum = ""
        self._imported: Definitions | None = None
        self._child: tuple[int, Connection] | None = None

    def contents(self) -> Contents:
        variants, problems, packages = self.ask(_facts)
        return Contents(variants, problems, self._checksum, packages)

    def definitions(self) -> Definitions:
        """Imports the file into this process."""
        if self._imported is None:
            found, checksum = _import(self._path)
            if self._checksum not in ("", checksum):
                raise errors.PluginError(f"{self._path.name} has changed since the run began")
            self._imported, self._checksum = found, checksum
        return self._imported

    def ask(self, question: Callable[..., _T], *arguments: object) -> _T:
        """`question(definitions, *arguments)`, without importing the file into the main process."""
        if self._imported or os.getpid() != self._main_process:
            return question(self.definitions(), *arguments)
        self._child = self._child or self._start_child()
        try:
            self._child[1].send((question, arguments))
            answer, failure, self._checksum = self._child[1].recv()
        except (EOFError, OSError):
            status = self.end_child()
            cause = strsignal(-status) if status < 0 else f"exit status {status}"
            raise errors.PluginError(f"it ended its process: {cause}") from None
        if failure is not None:
            raise errors.PluginError(failure)
        result: _T = answer
        return result

    def end_child(self) -> int:
        """Returns its exit status. It may hold a GPU, so it must not live while rows are timed."""
        if not self._child:
            return 0
        (process, connection), self._child = self._child, None
        connection.close()
        os.kill(process, SIGKILL)
        return os.waitstatus_to_exitcode(os.waitpid(process, 0)[1])

    def _start_child(self) -> tuple[int, Connection]:
        ours, theirs = Pipe()
        process = processes.fork()
        if process == 0:
            ours.close()
            self._serve(theirs)
        theirs.close()
        return process, ours

    def _serve(self, connection: Connection) -> NoReturn:
        try:
            while True:
                question, arguments = connection.recv()
                reply: tuple[Any, str | None]
                try:
                    reply = question(self.definitions(), *arguments), None
                except BaseException as error:
                    reply = None, errors.report(error)
                processes.note_imports()
                connection.send((*reply, self._checksum))
        finally:
            os._exit(0)
