"""Reads a folder of results."""

import csv
import io
import json
import os
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any, TypeAlias

Row: TypeAlias = dict[str, Any]

# These stay text even where they look like numbers. Other columns get the type of their cells.
_TEXT_COLUMNS = {
    "problem",
    "variant",
    "params",
    "tuning",
    "family",
    "input",
    "check",
    "run_id",
    "note",
}


def _convert(name: str, cells: Sequence[str]) -> list[Any]:
    if name in _TEXT_COLUMNS:
        return list(cells)
    for number in (int, float):
        with suppress(ValueError):
            return [number(cell) if cell else None for cell in cells]
    return list(cells)


def _read_table(path: Path, finished: bool) -> list[Row]:
    text = path.read_text(encoding="utf-8-sig", errors="replace")
    if not finished:  # it may end in half a line
        text = text[: text.rfind("\n") + 1]
    header, *lines = [line for line in csv.reader(io.StringIO(text)) if line] or [[]]
    if not {"problem", "variant", "run_id"} <= set(header):
        return []  # a table of the user's own
    for number, line in enumerate(lines, start=2):
        if len(line) != len(header):
            raise ValueError(f"{path}:{number}: {len(line)} fields under {len(header)} names")
    columns = map(_convert, header, zip(*lines, strict=True))
    return [dict(zip(header, values, strict=True)) for values in zip(*columns, strict=True)]


def load(folder: str | os.PathLike[str], *, samples: bool = False) -> list[Row]:
    """The rows in a folder of results, of all its problems, as `pandas.DataFrame` takes them.

    A row is a dictionary with the columns of the CSV file. Numbers are numbers, and None where
    there is none. With `samples` there is a row for each timed call instead.
    """
    runs = json.loads(Path(folder, "manifest.json").read_bytes())["runs"]
    finished = all(run.get("finished", True) for run in runs)
    tables = [p for p in Path(folder).glob("*.csv") if p.stem.endswith(".samples") == samples]
    return [row for path in sorted(tables) for row in _read_table(path, finished)]
