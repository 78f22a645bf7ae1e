"""Variants in Python, as the engine runs and judges them."""

import json
import os
import sys

import numpy as np
import pytest

import assay
from _assay_launcher import PROGRAM
from kinds import KINDS
from plugins import EXAMPLES, by_variant, rows_of, run, write

RIGHT = """
    @assay.variant("det")
    def mine(A, det):
        det[...] = np.linalg.det(A)
"""

# Each wrong variant's body, with its status and a part of its note.
WRONG = {
    "off": ("det[...] = np.linalg.det(A) * (1 + 1e-9)", "fail", "expected"),
    "silent": ("pass", "fail", "nan"),
    "rebinds": ("det = np.linalg.det(A)", "fail", "nan"),
    "overruns": ("mine(A, det); as_strided(det, (4,), det.strides)[3] = 0", "fail", "past the end"),
    "scribbles": ("mine(A, det); A[1, 0, 0] = 0", "fail", "its input A"),
    "remembers": ("det[...] = kept.setdefault(0, np.linalg.det(A))", "fail", "expected"),
    "raises": ("helper()", "fail", "kernel.py:6: ZeroDivisionError: division by zero"),
    "exits": ("sys.exit(0)", "fail", "SystemExit"),
    "crashes": ("os.abort()", "crash", "Aborted"),
    "hangs": ("time.sleep(600)", "timeout", "no answer"),
    "declines": ("raise assay.Skip('not today')", "skip", "not today"),
}


def test_wrong_variants_are_caught_and_the_rest_go_on(tmp_path):
    code = "import os, sys, time\nfrom numpy.lib.stride_tricks import as_strided\nkept = {}\n"
    code += "def helper(): return 1 / 0\n"
    for name, (body, _, _) in {**WRONG, "mine": ("det[...] = np.linalg.det(A)", 0, 0)}.items():
        code += f"@assay.variant('det')\ndef {name}(A, det): {body}\n"
    cases = f"det n=5 batch=3 variant={','.join(WRONG)},mine"
    rows = by_variant(rows_of(assay.verify, cases, plugin=write(tmp_path, code), timeout=3))
    assert rows["mine"]["status"] == "pass"
    for name, (_, status, note) in WRONG.items():
        assert rows[name]["status"] == status, rows[name]
        assert note in rows[name]["note"]


def test_a_traceback_is_printed_once(tmp_path):
    plugin = write(tmp_path, "@assay.variant('det')\ndef mine(A, det): raise KeyError('é' * 999)")
    done = run("verify", "det", "n=2,3,4", "variant=mine", "--plugin", plugin)
    assert done.returncode == 1
    assert done.stderr.count("Traceback") == done.stderr.count('kernel.py", line 4, in mine') == 1
    assert "_plugins" not in done.stderr


def test_arguments_are_views_in_their_natural_shapes(tmp_path):
    code = """
        @assay.variant("det", in_place=True)
        def mine(sign, log, A, n, type, cond, threads, family, det=None):
            assert (A.shape, A.dtype, A.strides) == ((3, 4, 4), np.float32, (96, 24, 4))
            assert sign.shape == log.shape == (3,) and det is None
            assert (n, type, cond, threads, family) == (4, "f32", 1000, 1, "random")
            sign[...], log[...] = np.linalg.slogdet(A)
            A[...] = 0

        @assay.variant("gf256-rref")
        def any_array(poly, **arrays):
            assert poly == 0x11B and set(arrays) == {"A", "rank"}
            arrays["rank"][...] = assay.gf256.rank(arrays["A"], poly=poly)
    """
    plugin = write(tmp_path, code)
    assay.verify("det n=4 batch=3 pad=2 type=f32 output=log variant=mine", plugin=plugin)
    assay.verify("gf256-rref n=9 batch=2 op=rank poly=0x11B variant=any-array", plugin=plugin)


def test_a_case_with_other_arrays_is_skipped(tmp_path):
    code = RIGHT + "\n    @assay.variant('det')\n    def partial(A, log): pass"
    cases = "det n=3 output=log variant=mine,partial,cpu"
    rows = by_variant(assay.verify(cases, plugin=write(tmp_path, code)))
    assert "mine takes det, and this case has only A, log, sign" in rows["mine"]["note"]
    assert "the output sign" in rows["partial"]["note"]
    assert rows["mine"]["status"] == rows["partial"]["status"] == "skip"


def test_packed_arrays_keep_their_padding():
    cases = "gf2-mul n=0,1,8,65 k=0,70 op=mul,addmul,mul-bt pad=1 variant=float-product"
    rows = assay.verify(cases, plugin=EXAMPLES / "float_product.py")
    assert [row["status"] for row in rows] == ["pass"] * 24


@pytest.mark.parametrize("kind_name", ["torch_cpu", "torch_gpu", "cupy_gpu"])
def test_frameworks(tmp_path, kind_name):
    KINDS[kind_name]()  # which skips
    framework, device = kind_name.replace("gpu", "cuda").split("_")
    code = f"""
        import {framework} as xp
        define = lambda problem: assay.variant(problem, framework={framework!r}, device={device!r})

        @define("det")
        def mine(A, det):
            assert type(A).__module__.startswith({framework!r})
            det[...] = xp.linalg.det(A)

        @define("gf2-mul")
        def packed(A, B, C):
            C[...] = assay.gf2.matmul(A, B)
    """
    plugin = write(tmp_path, code)
    rows = assay.verify("det n=1,5 batch=0,3 pad=1 variant=mine", plugin=plugin)
    rows += assay.verify("gf2-mul n=70 pad=1 variant=packed", plugin=plugin)
    assert [(row["status"], row["device"]) for row in rows] == [("pass", device)] * 5


def test_parameters(tmp_path):
    code = """
        params = {"tile": [1, 2, 4], "order": ["up", "down"], "x": [False, True]}

        @assay.variant("det", params=params)
        def mine(A, det, order, x, tile=2):
            assert type(tile) is int and type(x) is bool
            det[...] = np.linalg.det(A) if (tile, order, x) != (4, "down", True) else 0
    """
    plugin = write(tmp_path, code)
    (usual,) = assay.verify("det n=2 variant=mine", plugin=plugin)
    assert usual["params"] == "tile=2 order=up x=False"
    cases = "det n=2 variant=mine param.tile=all param.order=all param.x=all"
    rows = rows_of(assay.verify, cases, plugin=plugin)
    assert len(rows) == 12
    assert [r["params"] for r in rows if r["status"] != "pass"] == ["tile=4 order=down x=True"]


def test_a_sweep_times_neither_imports_nor_compilation(tmp_path):
    code = """
        import functools, time

        @functools.cache
        def compiled():
            time.sleep(0.2)
            return np.linalg.det

        @assay.variant("det")
        def mine(A, det):
            det[...] = compiled()(A)
    """
    out = tmp_path / "out"
    assay.sweep("det n=2 variant=mine", plugin=write(tmp_path, code), out=out, samples=4, rounds=2)
    seconds = [sample["seconds"] for sample in assay.load(out, samples=True)]
    assert len(seconds) == 4
    assert max(seconds) < 0.2


def test_the_manifest_records_the_code_and_its_packages(tmp_path):
    helper = write(tmp_path, "from numpy.linalg import det", "helper.py")
    plugin = write(tmp_path, "\n    import helper" + RIGHT.replace("np.linalg", "helper"))
    options = {"plugin": plugin, "out": tmp_path / "out", "samples": 1}
    assay.sweep("det n=2 variant=mine", **options)
    libraries = json.loads((tmp_path / "out/manifest.json").read_text())["runs"][0]["libraries"]
    assert (libraries["numpy"], libraries["python"]) == (np.__version__, sys.version.split()[0])
    helper.write_text(helper.read_text() + "\nanother = 1")
    with pytest.raises(ValueError, match=r"libraries\.kernel\.py was"):
        assay.sweep("det n=2 variant=mine", resume=True, **options)


def test_the_main_process_never_imports_a_plugin(tmp_path):
    """So a plug-in may start CUDA or OpenMP as it is imported."""
    code = (
        "\n    import os\n    importer = os.getpid()"
        + RIGHT
        + "        assert importer == os.getpid()"
    )
    assay.sweep("det n=2 variant=mine", plugin=write(tmp_path, code), samples=3, rounds=3)


def test_threads_are_pinned_as_for_any_variant(tmp_path):
    cores = len(os.sched_getaffinity(0))
    code = f"""
        import os

        @assay.variant("det", threaded=True)
        def mine(A, det, threads):
            assert len(os.sched_getaffinity(0)) == ({cores} if threads > 1 else 1)
            det[...] = np.linalg.det(A)
    """
    for threads in 1, 2:
        cases = f"det n=2 variant=mine threads={threads}"
        assay.sweep(cases, plugin=write(tmp_path, code), samples=1, out=tmp_path / str(threads))
    manifest = json.loads((tmp_path / "1/manifest.json").read_text())
    plain = run("sweep", "det", "variant=cpu", "--dry-run", ASSAY_PYTHON="")
    assert f"threads={manifest['runs'][0]['cpu']['threads']}" in plain.stdout or cores == 1


def test_two_versions_keep_their_own_modules(tmp_path):
    plugins = []
    for label, factor in ("old", 1), ("new", 2):
        write(tmp_path / label, f"factor = {factor}", "helper.py")
        code = "\n    import helper" + RIGHT + "        det *= helper.factor"
        plugins.append(f"{label}={write(tmp_path / label, code)}")
    rows = by_variant(rows_of(assay.verify, "det n=2 variant=old-mine,new-mine", plugin=plugins))
    assert (rows["old-mine"]["status"], rows["new-mine"]["status"]) == ("pass", "fail")


@assay.variant("det")
def in_this_file(A, det):
    det[...] = np.linalg.det(A)


def test_a_function_stands_for_its_file():
    (row,) = assay.verify("det n=3 variant=in-this-file", plugin=in_this_file)
    assert row["status"] == "pass"
    with pytest.raises(ValueError, match="writefile"):
        assay.verify("det", plugin=eval("lambda A, det: None", {"__name__": "a cell"}))


@pytest.mark.parametrize(
    ("code", "complaint"),
    [
        ("", "neither assay.variant nor assay.problem"),
        ("def (", "SyntaxError"),
        ("import nonesuch", "kernel.py:3: ModuleNotFoundError"),
        ("import os; os.abort()", "ended its process: Aborted"),
        ("assay.verify('det')", '__name__ == "__main__"'),
        ("@assay.variant\ndef f(): pass", "name the problem"),
        ("@assay.variant('dte')\ndef f(): pass", "dte"),
        ("@assay.variant('det', name='a b')\ndef f(): pass", "'a b'"),
        ("@assay.variant('det', framework='tf')\ndef f(): pass", "'torch'"),
        ("@assay.variant('det', params={'tile': [1]})\ndef f(): pass", "no such argument"),
    ],
)
def test_bad_plugins_are_refused(tmp_path, code, complaint):
    done = run("list", "--plugin", write(tmp_path, code))
    assert done.returncode == 2
    assert complaint in done.stderr.splitlines()[-1]


def test_finding_the_interpreter(tmp_path):
    write(tmp_path, RIGHT)
    arguments = "list", "det", "--plugin", "kernel.py"
    folder = os.path.dirname(sys.executable)
    assert "mine" in run(*arguments, cwd=tmp_path, ASSAY_PYTHON="", PATH=folder).stdout
    absent = run(*arguments, cwd=tmp_path, ASSAY_PYTHON="", PATH=str(PROGRAM.parent))
    assert (absent.returncode, "cannot start python3" in absent.stderr) == (3, True)
    assert run("list", ASSAY_PYTHON="", PATH=str(PROGRAM.parent)).returncode == 0
    assert "no such file" in run("list", "--plugin", "nonesuch.py").stderr

    (tmp_path / "numpy.py").write_text("raise ImportError('no NumPy here')")
    lacking = run(*arguments, cwd=tmp_path, PYTHONPATH=str(tmp_path))
    assert (lacking.returncode, "no NumPy here; ASSAY_PYTHON" in lacking.stderr) == (3, True)
