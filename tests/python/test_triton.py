"""The example in Triton, and the mistakes that people make in such kernels."""

import pytest

import assay
from kinds import Torch
from plugins import EXAMPLES, rows_of

EXAMPLE = EXAMPLES / "triton_det.py"
STORE = "tl.store(dets + index, det, mask=index < batch)"


@pytest.fixture(autouse=True)
def _needs_triton_and_a_gpu():
    pytest.importorskip("triton")
    Torch("cuda:0")


def test_the_example_is_timed_on_the_harness_stream():
    (row,) = assay.sweep("det n=7 batch=1000 pad=1 variant=triton", plugin=EXAMPLE, rounds=2)
    assert row["status"] == "pass"
    assert row["device_s"] > 0


@pytest.mark.parametrize(
    ("right", "wrong", "note"),
    [
        (STORE, STORE.replace("<", "<="), "past the end"),
        ("& (cols < n)", "& (cols < n - 1)", "expected"),
        (STORE, "pass", "nan"),
    ],
    ids=["store mask", "load mask", "no store"],
)
def test_mistakes_are_caught(tmp_path, right, wrong, note):
    plugin = tmp_path / "kernel.py"
    plugin.write_text(EXAMPLE.read_text().replace(right, wrong))
    (row,) = rows_of(assay.verify, "det n=7 batch=37 variant=triton", plugin=plugin)
    assert row["status"] == "fail"
    assert note in row["note"]
