"""The `assay` command, which hands over to the program inside the package.

This lies outside the package so that nothing loads OpenMP first. Under OMP_PROC_BIND or OMP_PLACES
that would pin the process to one core, and the program would inherit it.
"""

import os
import signal
import sys
from pathlib import Path
from typing import NoReturn

# In a wheel the package is the program's prefix. Otherwise it lies in lib/assay/python.
_PACKAGES = Path(__file__).absolute().parent.parent
_IN_WHEEL = _PACKAGES / "assay" / "bin" / "assay"
PROGRAM = _IN_WHEEL if _IN_WHEEL.exists() else _PACKAGES.parent.parent.parent / "bin" / "assay"


def environment() -> dict[str, str]:
    """The program's environment, in which ASSAY_PYTHON names the user's interpreter."""
    return {"ASSAY_PYTHON": sys.executable, **os.environ}


def main() -> NoReturn:
    signal.signal(signal.SIGPIPE, signal.SIG_DFL)  # Python ignores it, and exec would keep that
    os.execve(PROGRAM, ["assay", *sys.argv[1:]], environment())
