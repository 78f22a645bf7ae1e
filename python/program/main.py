"""The program starts this when it needs Python, with its own arguments from argv[0] on.

It loads the program into the interpreter, and not the other way round, because many interpreters
come without a shared library.
"""

import ctypes
import os
import signal
import sys
from contextlib import suppress
from pathlib import Path

EXIT_MACHINE_LACKS = 3


def main() -> int:
    if sys.version_info < (3, 10):  # noqa: UP036
        print(f"assay: {sys.executable} is older than Python 3.10", file=sys.stderr)
        return EXIT_MACHINE_LACKS
    signal.signal(signal.SIGPIPE, signal.SIG_DFL)
    if signal.getsignal(signal.SIGINT) is signal.default_int_handler:
        signal.signal(signal.SIGINT, signal.SIG_DFL)

    folder = Path(__file__).absolute().parent
    cores = os.sched_getaffinity(0)
    # The first copy of a library serves the whole process, and packages may need the interpreter's.
    with suppress(OSError):
        ctypes.CDLL("libstdc++.so.6")
    # A sweep's thread is pinned from here on, so NumPy finds one core, as its rows record.
    engine = ctypes.CDLL(str(folder / "program.so"))

    sys.path[0] = str(folder)  # where a build has the package; Python would follow its links
    try:
        from assay._plugins import host
    except ImportError as error:
        print(
            f"assay: {sys.executable} cannot run plug-ins: {error}; "
            "ASSAY_PYTHON names another interpreter",
            file=sys.stderr,
        )
        return EXIT_MACHINE_LACKS
    return host.run(engine, folder.parents[2] / "bin" / "assay", cores)


if __name__ == "__main__":
    sys.exit(main())
