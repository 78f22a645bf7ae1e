"""Forks the program's processes, so that each need not import the large packages anew.

A sweep starts a worker for each round, and importing PyTorch takes seconds. So a child notes which
packages it has imported, and the main process imports those before it forks again.
"""

import gc
import importlib
import mmap
import os
import sys
from contextlib import suppress

# Importing these starts neither CUDA nor a pool of threads that a fork would break.
_FORK_SAFE = ("scipy.linalg", "torch", "triton", "cupy", "jax", "galois")
_wanted = mmap.mmap(-1, len(_FORK_SAFE))  # a flag for each, shared with the children

# What the program was given, before OpenMP pinned its first thread.
all_cores: set[int] = set()


def note_imports() -> None:
    for i, package in enumerate(_FORK_SAFE):
        if package in sys.modules:
            _wanted[i] = True


def fork() -> int:
    for i, package in enumerate(_FORK_SAFE):
        if _wanted[i]:
            with suppress(Exception):  # the child then meets the error, and reports it
                importlib.import_module(package)
    process = os.fork()
    if process == 0:
        gc.freeze()  # or a collection would walk all of that inside some sample
    return process
