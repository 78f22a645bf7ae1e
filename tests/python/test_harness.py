"""sweep, verify and load."""

import json
import shutil
from pathlib import Path

import pytest

import assay
from _assay_launcher import PROGRAM

STORED = Path(__file__).parents[1] / "stored"
FAULTY = PROGRAM.resolve().parents[1] / "lib/assay/selftest/faulty.so"


@pytest.fixture(scope="module")
def swept(tmp_path_factory):
    out = tmp_path_factory.mktemp("results") / "a folder"
    return out, assay.sweep("det n=2:8:x2 variant=cpu,lapack threads=1", out=out, samples=3)


def test_sweep_returns_what_load_does(swept):
    out, rows = swept
    assert rows == assay.load(out)
    assert {(r["n"], r["variant"]) for r in rows} == {
        (n, variant) for n in (2, 4, 8) for variant in ("cpu", "lapack")
    }
    assert all(r["status"] == "pass" and r["samples"] == 3 and r["median_s"] > 0 for r in rows)
    assert [s["sample"] for s in assay.load(out, samples=True)] == [0, 1, 2] * len(rows)


def test_pandas_takes_the_rows(swept):
    frame = pytest.importorskip("pandas").DataFrame(swept[1])
    assert (frame.n.dtype, frame.median_s.dtype) == (int, float)
    assert frame.pivot(index="n", columns="variant", values="median_s").shape == (3, 2)


def test_verify_gives_rows_without_times():
    (row,) = assay.verify(["gf256-mul", "n=5", "variant=cpu"], require_gpu=False)
    assert (row["status"], row["poly"], row["median_s"]) == ("pass", "0x11D", None)


def test_a_wrong_kernel_fails_verify():
    with pytest.raises(assay.CheckError, match="rows failed") as caught:
        assay.verify("scale n=9 variant=overruns_input", plugin=[FAULTY])
    assert [row["status"] for row in caught.value.rows] == ["fail"]


def test_bad_commands(swept):
    with pytest.raises(ValueError, match="nonesuch"):
        assay.verify("nonesuch")
    with pytest.raises(ValueError, match="--no-such"):
        assay.verify("det", no_such=1)
    with pytest.raises(ValueError, match="a folder"):
        assay.sweep("det n=2", out=swept[0])
    with pytest.raises(RuntimeError, match=r"GPU|CUDA"):
        assay.verify("det n=2", device=99)


def test_load_reads_earlier_releases():
    rows = assay.load(STORED / "epyc")
    assert {row["problem"] for row in rows} == {"det", "lyra2"}
    assert len(rows) == 154 + 71


def test_load_of_folders_that_are_not_pristine(swept, tmp_path):
    out = Path(shutil.copytree(swept[0], tmp_path / "copy"))
    (out / "mine.csv").write_text("x,y\n1\n")
    assert assay.load(out) == swept[1]

    with (out / "det.csv").open("a") as table:
        table.write("det,cpu,tu")
    with pytest.raises(ValueError, match=r"det\.csv:8: 3 fields"):
        assay.load(out)

    manifest = json.loads((out / "manifest.json").read_text())
    manifest["runs"][0]["finished"] = False
    (out / "manifest.json").write_text(json.dumps(manifest))
    assert assay.load(out) == swept[1]

    with pytest.raises(FileNotFoundError, match="manifest"):
        assay.load(tmp_path)
