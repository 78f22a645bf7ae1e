"""Options, memory, threads and processes."""

import subprocess
import sys
import threading
import time
import tracemalloc
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import assay
import naive


def test_every_method_from_every_kind(kind, rng):
    a = rng.standard_normal((9, 6, 6))
    methods = assay.methods("det")
    assert {"cpu", "cpu-portable"} <= set(methods)
    for method in methods:
        with assay.options(method=method, threads=2):
            assert_allclose(kind.get(assay.det(kind.put(a))), np.linalg.det(a), rtol=1e-10)


def test_options_nest_and_end():
    with assay.options(method="cpu-baseline"), assay.options(threads=1):
        assert assay.det([[2]]) == 2
        with pytest.raises(ValueError, match="gf2-rref has no method 'cpu-baseline'"):
            assay.gf2.rank([[1]])
    assert assay.gf2.rank([[1]]) == 1


@pytest.mark.parametrize(
    ("option", "error", "cause"),
    [
        ({"method": "fastest"}, ValueError, "no method 'fastest'"),
        ({"threads": -1}, ValueError, "threads is -1"),
        ({"memory_limit": 0.5}, TypeError, "integer"),
        ({"device": 99}, RuntimeError, "GPU|CUDA"),
    ],
)
def test_bad_options(option, error, cause):
    with pytest.raises(error, match=cause), assay.options(**option):
        pass
    assert assay.det([[2]]) == 2


def test_an_unknown_problem():
    with pytest.raises(ValueError, match="no problem 'qr'"):
        assay.methods("qr")


def test_the_workspace_can_be_released():
    assay.gf256.rank(np.eye(300, dtype=np.uint8))
    assert assay.release_workspace() > 0
    assert assay.release_workspace() == 0


def test_regular_strides_are_not_copied():
    a, b = np.ones((2000, 16, 16)), np.ones((2000, 2000), np.uint8)
    tracemalloc.start()
    for view in a, a[::2, 1:, :-1], a.swapaxes(1, 2), np.broadcast_to(a[0], a.shape):
        assay.det(view)
    assay.gf256.matmul(b[:2], b.T)
    assay.gf256.rank(b[:, 5:-5])
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < a.nbytes / 20


def test_calls_keep_no_reference_to_their_operands():
    a = np.ones((2, 2), np.uint8)
    before = sys.getrefcount(a)
    assay.gf256.matmul(a, a)
    assay.gf2.rref(a, full_output=True)
    with pytest.raises(np.linalg.LinAlgError):
        assay.gf256.inv(a)
    assert sys.getrefcount(a) == before


def test_threads_keep_their_own_fields(kind, rng):
    a = rng.integers(0, 256, (40, 40), np.uint8)
    polys, operand = [0x11B, 0x11D, 0x12B] * 10, kind.put(a)
    with ThreadPoolExecutor(4) as pool:
        products = list(pool.map(lambda p: assay.gf256.matmul(operand, operand, poly=p), polys))
    for poly, product in zip(polys, products, strict=True):
        assert_array_equal(kind.get(product), naive.matmul(a, a, poly))


def test_calls_release_the_gil():
    """A thread that is never made to give up the GIL lets this one run only from within a call."""
    started, seen = threading.Event(), threading.Event()
    d, e, seen_in_time = np.ones(300), np.ones(299), []

    def work():
        started.set()
        deadline = time.monotonic() + 20
        while not seen.is_set() and time.monotonic() < deadline:
            assay.eigvalsh_tridiagonal(d, e)
        seen_in_time.append(seen.is_set())

    interval, worker = sys.getswitchinterval(), threading.Thread(target=work)
    sys.setswitchinterval(1000)
    try:
        worker.start()
        started.wait()
        seen.set()
        worker.join()
    finally:
        sys.setswitchinterval(interval)
    assert seen_in_time == [True]


POOL = """
import multiprocessing, sys
import numpy as np
import assay

def total(scale):
    with assay.options(threads=3):
        return assay.det(np.broadcast_to(scale * np.eye(16), (20000, 16, 16))).sum()

if __name__ == "__main__":
    expected = [total(1), total(2)]  # this starts OpenMP's threads, which a child lacks
    with multiprocessing.get_context(sys.argv[1]).Pool(2) as pool:
        assert pool.map(total, [1, 2]) == expected == [20000, 20000 * 2**16]
"""


@pytest.mark.parametrize("start", ["fork", "spawn", "forkserver"])
def test_multiprocessing(tmp_path, start):
    script = tmp_path / "pool.py"
    script.write_text(POOL)
    assert subprocess.run([sys.executable, script, start], timeout=120).returncode == 0
