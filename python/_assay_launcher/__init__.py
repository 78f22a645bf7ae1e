"""The `assay` command, which hands over to the program inside the package.

This lies outside the package so that nothing loads OpenMP first. Under OMP_PROC_BIND or OMP_PLACES
that would pin the process to one core, and the program would inherit it.
"""

import os
import signal
import sys
from pathlib import Path
from typing import NoReturn

PROGRAM = Path(__file__).absolute().parent.parent / "assay" / "bin" / "assay"


def environment() -> dict[str, str]:
    """The program's environment, in which ASSAY_PYTHON names the user's interpreter."""
    return {"ASSAY_PYTHON": sys.executable, **os.environ}


def main() -> NoReturn:
    signal.signal(signal.SIGPIPE, signal.SIG_DFL)  # Python ignores it, and exec would keep that
    os.execve(PROGRAM, ["assay", *sys.argv[1:]], environment())
