"""Problems in Python."""

import numpy as np
import pytest

import assay
from assay._plugins.comparison import exactly, within_tolerance
from plugins import EXAMPLES, by_variant, rows_of, run, write

SOFTMAX = EXAMPLES / "softmax.py"

COPY = """
    def arrays(n):
        return {"x": assay.Input(n), "y": assay.Output(n)}

    def uniform(rng, x):
        x[...] = rng.random(x.shape)

    parts = dict(axes={"n": 4}, arrays=arrays, families=[uniform], reference=lambda x: x)
    assay.problem("copy", **{**parts, **dict(%s)})

    @assay.variant("copy")
    def mine(x, y):
        y[...] = x
"""


def test_the_example_passes_and_its_check_misses_nothing():
    assert [row["status"] for row in assay.verify("softmax", plugin=SOFTMAX)] == ["pass"] * 16
    done = run("selftest", "softmax", "--plugin", SOFTMAX)
    assert done.returncode == 0, done.stdout
    assert "rounded" in done.stdout


def test_a_failure_is_saved_and_replayed(tmp_path):
    code = """
        @assay.variant("softmax")
        def naive(x, y):
            y[...] = np.exp(x) / np.exp(x).sum(axis=1, keepdims=True)
    """
    plugins = [SOFTMAX, write(tmp_path, code)]
    cases = "softmax n=5 rows=2 family=normal,large variant=naive"
    good, bad = rows_of(assay.verify, cases, plugin=plugins, save=tmp_path / "saved")
    assert (good["status"], bad["status"]) == ("pass", "fail")
    assert bad["note"].startswith("y[0][0]: expected 0.")

    (saved,) = (tmp_path / "saved").glob("*/x.npy")
    assert np.load(saved).min() > 900
    (again,) = rows_of(assay.verify, ["softmax", f"input={saved}", "variant=naive"], plugin=plugins)
    assert again["note"] == bad["note"]
    done = run("run", "softmax", saved, "--check", "--plugin", SOFTMAX, "-o", tmp_path / "y.npy")
    assert done.returncode == 0, done.stderr
    np.testing.assert_allclose(np.load(tmp_path / "y.npy").sum(axis=1), 1, rtol=1e-6)


def test_every_kind_of_axis_and_array(tmp_path):
    code = """
        def arrays(n, m, type):
            return {
                "x": assay.Input((2, n, 3, m), type),
                "total": assay.Output((), np.complex128),
                "counts": assay.InputOutput(n, np.int16),
                "large": assay.Output((2, n, 3, m), bool),
            }

        def whole(rng, x, counts):
            x[...] = rng.integers(1, 9, x.shape)
            counts[...] = rng.integers(0, 99, counts.shape)

        def reference(x, counts, limit):
            assert type(limit) is float
            return {"total": x.sum(dtype=complex), "counts": counts + 1, "large": x.real > limit}

        axes = {"n": 2, "m": "n*2", "type": ["float16", "complex64", "uint8"], "limit": 4.0}
        assay.problem("mixed", axes=axes, arrays=arrays, families=[whole], reference=reference)

        @assay.variant("mixed", params={"step": [1, 2]})
        def mine(x, total, counts, large, limit, step):
            total[...], large[...] = x.sum(dtype=complex), x.real > limit
            counts += step
    """
    plugin = write(tmp_path, code)
    rows = assay.verify("mixed n=0,3 type=float16,complex64,uint8", plugin=plugin)
    assert (
        sorted((row["status"], row["m"]) for row in rows) == [("pass", 0)] * 3 + [("pass", 6)] * 3
    )
    (row,) = rows_of(assay.verify, "mixed param.step=2", plugin=plugin)
    assert (row["status"], row["error"], row["note"][:9]) == ("fail", 2, "counts[0]")


def test_a_check_in_place_of_a_reference_and_the_rate(tmp_path):
    changes = "reference=None, check=lambda x, y: (abs(x - y).max(), 0.5), work=lambda n: 7 * n"
    code = COPY % changes + "\n    @assay.variant('copy')\n    def off(x, y): y[...] = x + 1"
    rows = by_variant(rows_of(assay.sweep, "copy n=10", plugin=write(tmp_path, code), samples=3))
    assert rows["mine"]["rate"] == pytest.approx(70 / rows["mine"]["median_s"], rel=1e-3)
    assert (rows["off"]["status"], rows["off"]["bound"]) == ("fail", 0.5)


@pytest.mark.parametrize(
    ("changes", "complaint"),
    [
        ("reference=None", "either reference or check"),
        ("reference=lambda x: 1 / 0", "ZeroDivisionError"),
        ("reference=lambda x: None", "must return y"),
        ("reference=lambda x: x[:1]", r"shape \(1,\), not \(4,\)"),
        ("reference=lambda x: np.negative(x, out=x)", "read-only"),
        ("reference=lambda z: z", "takes z, and this case has only n, x"),
        ("reference=None, check=lambda y: (np.nan, 1)", "1 failed"),
        ("families=[lambda rng, x: 0]", "family name"),
        ("families=[np.ones_like]", "takes a"),
        ("arrays=lambda n: [n]", "dictionary of assay.Input"),
        ("arrays=lambda n: {'x': assay.Input(n)}", "no output"),
        ("arrays=lambda n: {'y': assay.Output(n - 5)}", r"shape \(-1,\)"),
        ("axes={'n': [1, 2]}", "the axis n"),
    ],
)
def test_mistakes_never_pass(tmp_path, changes, complaint):
    with pytest.raises((ValueError, assay.CheckError), match=complaint):
        assay.verify("copy", plugin=write(tmp_path, COPY % changes))


def test_inputs_that_are_returned_are_refused(tmp_path):
    code = (COPY % "").replace("x[...] = rng", "return rng")
    with pytest.raises(assay.CheckError, match="must fill its inputs"):
        assay.verify("copy", plugin=write(tmp_path, code))


@pytest.mark.parametrize("right", [0, 1, np.inf, -np.inf, np.nan])
@pytest.mark.parametrize("found", [0, 1, np.inf, -np.inf, np.nan])
def test_special_values_match_only_themselves(found, right):
    arrays = {"y": np.array([2, found], np.float32)}, {"y": np.array([2.0, right])}
    for judgement in exactly(*arrays), within_tolerance(*arrays, 0.1, 0.1):
        assert (judgement.error <= judgement.bound) == (str(found) == str(right))


def test_tolerances():
    def error(found, right, rtol, atol):
        return within_tolerance({"y": np.array(found)}, {"y": np.array(right)}, rtol, atol).error

    assert error([1.0, 103.0], [1.0, 100.0], 0.01, 1) == 1.5
    assert error([1.5, 1.5], [1.0, 1.0], 0, np.array([1, 0.25])) == 2
    assert error([2**62 + 1], [2**62], 0.5, 5) == np.inf
