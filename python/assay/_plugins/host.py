"""Runs the program in this interpreter, and does what harness/support/python.h asks of it."""

import ctypes
import functools
import os
import platform
import sys
from ctypes import CFUNCTYPE, POINTER, c_char_p, c_int, c_size_t, c_void_p
from pathlib import Path
from typing import Any

from . import abi, errors, peers, processes, variants
from .definitions import VariantCode
from .problems import PythonProblem
from .source import Source

_Load = CFUNCTYPE(c_void_p, c_char_p, POINTER(ctypes.c_char), c_size_t)
_Fork = CFUNCTYPE(c_int)
_Exit = CFUNCTYPE(None, c_int)


class _Host(ctypes.Structure):
    _fields_ = (("program", c_char_p), ("load", _Load), ("fork", _Fork), ("exit", _Exit))


_sources: list[Source] = []
_tables: list[object] = []  # modules stay loaded for good


def _module(name: str, release: str, **tables: object) -> abi.Module:
    return abi.Module(version=abi.VERSION, name=name, release=release, **tables)


def _python() -> abi.Module:
    return _module("python", platform.python_version())


def _variant_code(source: Source, index: int) -> VariantCode:
    return source.definitions().variants[index][1]


def _load_file(path: Path) -> list[abi.Module]:
    if not path.is_file():
        raise errors.PluginError("there is no such file")
    source = Source(path.absolute())
    _sources.append(source)
    contents = source.contents()
    if not contents.variants and not contents.problems:
        raise errors.PluginError("it calls neither assay.variant nor assay.problem")
    own_variants = [
        variants.as_struct(facts, functools.partial(_variant_code, source, i), abi.Role.PLUGIN)
        for i, facts in enumerate(contents.variants)
    ]
    problems = [PythonProblem(p, source, i).as_struct() for i, p in enumerate(contents.problems)]
    tables = {
        "variants": abi.table(abi.Variant, own_variants),
        "problems": abi.table(abi.Problem, problems),
    }
    packages = [_module(name, version) for name, version in contents.packages.items()]
    return [_module(path.name, contents.checksum, **tables), _python(), *packages]


def _load_peers() -> list[abi.Module]:
    modules = [_python()]
    for package, version, found in peers.installed():
        structs = [
            variants.as_struct(facts, lambda code=code: code, abi.Role.PEER)  # type: ignore[misc]
            for facts, code in found.variants
        ]
        modules.append(_module(package, version, variants=abi.table(abi.Variant, structs)))
    return modules


def _prepare_environment() -> None:
    getenv = CFUNCTYPE(c_char_p, c_char_p)(("getenv", ctypes.CDLL(None)))
    if chosen := getenv(b"CUDA_VISIBLE_DEVICES"):  # by --device, after Python had copied it
        os.environb[b"CUDA_VISIBLE_DEVICES"] = chosen
    # A package's own copy of OpenMP would bind all its threads to the core of the pinned one.
    os.environ.pop("OMP_PROC_BIND", None)
    os.environ.setdefault("XLA_PYTHON_CLIENT_PREALLOCATE", "false")  # or JAX takes most of the GPU


def _load(path: bytes | None, message: Any, message_size: int) -> int | None:
    try:
        _prepare_environment()
        modules = _load_peers() if path is None else _load_file(Path(os.fsdecode(path)))
    except BaseException as error:
        text = abi.encode(errors.report(error), message_size) + b"\0"
        ctypes.memmove(message, text, len(text))
        return None
    table = abi.table(abi.Module, modules)
    _tables.append(table)
    return ctypes.addressof(table)


def _end_children() -> None:
    for source in _sources:
        source.end_child()


def _fork() -> int:
    try:
        _end_children()
        return processes.fork()
    except OSError:
        return -1


def _exit(status: int) -> None:
    processes.note_imports()
    os._exit(status)


def run(engine: ctypes.CDLL, program: Path, cores: set[int]) -> int:
    """Runs the command in `sys.argv`, and returns its exit status."""
    processes.all_cores.update(cores)
    host = _Host(os.fsencode(program), _Load(_load), _Fork(_fork), _Exit(_exit))
    arguments = [os.fsencode(argument) for argument in sys.argv[1:]]
    argv = (c_char_p * (len(arguments) + 1))(*arguments)
    status: int = engine.assay_main_in_python(len(arguments), argv, ctypes.byref(host))
    _end_children()
    return status
