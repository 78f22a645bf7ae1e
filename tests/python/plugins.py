"""Writes plug-ins, and runs the program on them."""

import os
import subprocess
import textwrap
from pathlib import Path

import assay
from _assay_launcher import PROGRAM, environment

EXAMPLES = Path(__file__).parents[2] / "examples/python"


def write(folder, code, name="kernel.py"):
    folder.mkdir(exist_ok=True)
    (folder / name).write_text("import numpy as np\nimport assay\n" + textwrap.dedent(code))
    return folder / name


def rows_of(command, cases, **options):
    """The rows, whether or not they pass."""
    try:
        return command(cases, **options)
    except assay.CheckError as error:
        return error.rows


def by_variant(rows):
    assert len({row["variant"] for row in rows}) == len(rows)
    return {row["variant"]: row for row in rows}


def run(*arguments, cwd=None, **variables):
    return subprocess.run(
        [PROGRAM, *map(os.fspath, arguments)],
        env={**environment(), **variables},
        cwd=cwd,
        capture_output=True,
        text=True,
        check=False,
    )
