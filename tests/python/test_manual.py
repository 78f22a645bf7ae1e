"""The manual's examples. As a script this runs the first, for an environment without pytest."""

import re
import subprocess
import sys
import tempfile
from pathlib import Path

PAGE = (Path(__file__).parents[2] / "docs/python.md").read_text(encoding="utf-8")

# Each block of code that is followed by its output.
EXAMPLES = re.findall(r"```python\n([^`]*)```\n\n```text\n([^`]*)```", PAGE)


def output_of(code):
    with tempfile.TemporaryDirectory() as folder:
        return subprocess.check_output([sys.executable, "-c", code], cwd=folder, text=True)


def test_the_first_example():
    code, output = EXAMPLES[0]
    assert PAGE.split("```python\n")[1].startswith(code)
    assert output_of(code) == output


def test_the_examples_one_after_another():
    code, output = map("".join, zip(*EXAMPLES, strict=True))
    assert output_of(code) == output


if __name__ == "__main__":
    test_the_first_example()
