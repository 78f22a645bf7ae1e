"""Streams, graphs, devices and copies. The other files check the GPU's answers."""

import numpy as np
import pytest
from numpy.testing import assert_array_equal

import assay
import naive
from kinds import CuPy, Jax, Torch

DELAY_CYCLES = 1_000_000_000  # about half a second


@pytest.fixture
def torch():
    return Torch("cuda:0").xp


def calls_that_do_not_wait(reals, octets):
    """Each result depends on every entry of its operand."""
    bits = assay.gf2.pack(octets > 1)
    return [
        assay.det(reals),
        assay.eigvalsh_tridiagonal(reals[0], reals[0, :, 1:], check_finite=False),
        assay.gf256.matmul(octets, octets),
        assay.gf256.rank(octets),
        assay.gf2.unpack(assay.gf2.matmul(bits, bits)),
        assay.lyra2(octets),
    ]


def assert_results(kind, results, reals, octets):
    for result, expected in zip(results, calls_that_do_not_wait(reals, octets), strict=True):
        np.testing.assert_allclose(kind.get(result), expected, rtol=1e-9, atol=1e-12)


@pytest.fixture
def operands(rng):
    return rng.standard_normal((50, 8, 8)), rng.integers(0, 256, (33, 33), np.uint8)


def test_torch_calls_are_queued_on_the_current_stream(torch, operands):
    kind = Torch("cuda:0")
    with torch.cuda.stream(torch.cuda.Stream()):
        sources = [kind.put(a) for a in operands]
        late = [torch.zeros_like(a) for a in sources]
        calls_that_do_not_wait(*late)  # loading kernels and allocating may wait
        torch.cuda._sleep(DELAY_CYCLES)
        for a, source in zip(late, sources, strict=True):
            a.copy_(source)
        results = calls_that_do_not_wait(*late)
        assert not torch.cuda.current_stream().query()
        assert_results(kind, results, *operands)


def test_cupy_calls_are_queued_on_the_current_stream(operands):
    kind = CuPy()
    cupy = kind.xp
    spin = f"for (long long start = clock64(); clock64() - start < {DELAY_CYCLES};) {{}}"
    delay = cupy.RawKernel(f'extern "C" __global__ void delay() {{ {spin} }}', "delay")
    with cupy.cuda.Stream(non_blocking=True) as stream:
        sources = [kind.put(a) for a in operands]
        late = [cupy.zeros_like(a) for a in sources]
        calls_that_do_not_wait(*late)
        delay((1,), (1,), ())
        for a, source in zip(late, sources, strict=True):
            a[...] = source
        results = calls_that_do_not_wait(*late)
        assert not stream.done
        assert_results(kind, results, *operands)


def test_jax_results_are_complete_when_returned():
    kind = Jax("gpu")
    identities = kind.jax.numpy.tile(kind.put(np.eye(128)), (4096, 1, 1))
    for scale in 1, 2, 4:
        assert kind.get(assay.det(scale * identities).min()) == float(scale) ** 128


def test_torch_graphs(torch, operands):
    kind = Torch("cuda:0")
    static = [torch.zeros_like(kind.put(a)) for a in operands]
    calls_that_do_not_wait(*static)
    graph = torch.cuda.CUDAGraph()
    with torch.cuda.graph(graph):
        results = calls_that_do_not_wait(*static)
    for a, source in zip(static, operands, strict=True):
        a.copy_(kind.put(source))
    graph.replay()
    assert_results(kind, results, *operands)


def test_gpu_arrays_are_not_copied(torch):
    a = torch.rand(100_000, 16, 16, dtype=torch.float64, device="cuda")
    assay.release_workspace()
    torch.cuda.reset_peak_memory_stats()
    before = torch.cuda.memory_allocated()
    for view in a, a[::2, 1:, :-1], a.mT:
        assay.slogdet(view)
    extra = torch.cuda.max_memory_allocated() - before + assay.release_workspace()
    assert extra < a.numel() * a.element_size() / 20


def test_host_arrays_on_the_gpu_within_a_limit(rng):
    if "cuda" not in assay.methods("gf256-mul"):
        pytest.skip("there is no GPU")
    a, b = rng.integers(0, 256, (2, 3), np.uint8), rng.integers(0, 256, (3, 4 << 20), np.uint8)
    with assay.options(method="cuda", device=0, memory_limit=2 << 20):
        assert_array_equal(assay.gf256.matmul(a, b), naive.matmul(a, b))
        with pytest.raises(MemoryError, match="limit"):
            assay.gf256.rank(b)


def test_a_call_runs_on_its_arrays_gpu(torch):
    if torch.cuda.device_count() < 2:
        pytest.skip("needs two GPUs")
    kind = Torch("cuda:1")
    assert kind.get(assay.det(kind.put(2 * np.eye(3)))) == 8
    assert torch.cuda.current_device() == 0


def test_devices_are_not_mixed(torch):
    with pytest.raises(TypeError, match=r"on GPU 0.* on the CPU"):
        assay.gf2.matmul(torch.eye(2, device="cuda"), torch.eye(2))
