"""Kinds of array. `put` makes one from NumPy's, and `get` takes one back, if it is of that kind."""

import numpy as np
import pytest


class NumPy:
    def put(self, a):
        return np.array(a, order="C")

    def get(self, a):
        assert type(a) is np.ndarray or isinstance(a, np.generic)
        return np.asarray(a)

    def reverse(self, a, axis):
        return a[(slice(None),) * (axis % a.ndim) + (slice(None, None, -1),)]


class Torch:
    def __init__(self, device):
        self.xp = pytest.importorskip("torch")
        if device != "cpu" and not self.xp.cuda.is_available():
            pytest.skip("PyTorch finds no GPU")
        self.device = self.xp.device(device)

    def put(self, a):
        return self.xp.from_numpy(np.array(a, order="C")).to(self.device)

    def get(self, a):
        assert isinstance(a, self.xp.Tensor)
        assert a.device == self.device
        return a.cpu().numpy()

    def reverse(self, a, axis):
        return a.flip(axis)  # it has no negative strides


class CuPy(NumPy):
    def __init__(self):
        self.xp = pytest.importorskip("cupy")
        if not self.xp.cuda.is_available():
            pytest.skip("CuPy finds no GPU")

    def put(self, a):
        return self.xp.asarray(np.array(a, order="C"))

    def get(self, a):
        assert isinstance(a, self.xp.ndarray)
        return a.get()


class Jax(NumPy):
    def __init__(self, platform, x64=True):
        self.jax = pytest.importorskip("jax")
        self.jax.config.update("jax_enable_x64", x64)
        try:
            self.device = self.jax.devices(platform)[0]
        except RuntimeError:
            pytest.skip("JAX finds no GPU")

    def put(self, a):
        return self.jax.device_put(np.array(a, order="C"), self.device)

    def get(self, a):
        assert isinstance(a, self.jax.Array)
        assert a.devices() == {self.device}
        return np.asarray(a)


KINDS = {
    "numpy": NumPy,
    "torch_cpu": lambda: Torch("cpu"),
    "jax_cpu": lambda: Jax("cpu"),
    "torch_gpu": lambda: Torch("cuda:0"),
    "cupy_gpu": CuPy,
    "jax_gpu": lambda: Jax("gpu"),
}


def layouts(kind, a):
    """The entries of `a`, which has four dimensions, under many different strides."""

    def padded(*widths):
        whole = kind.put(np.pad(a, widths, constant_values=1))
        return whole[tuple(slice(w[0], w[0] + n) for w, n in zip(widths, a.shape, strict=True))]

    yield "dense", kind.put(a)
    yield "gaps after rows", padded((0, 0), (0, 0), (0, 0), (1, 2))
    yield "gaps after matrices", padded((0, 0), (0, 0), (1, 1), (0, 0))
    yield "gaps in the batch", padded((0, 0), (0, 1), (0, 0), (0, 0))
    yield "every other column", kind.put(a.repeat(2, axis=-1))[..., ::2]
    for first, second in (0, 1), (2, 3), (0, 3), (1, 2):
        swapped = kind.put(a.swapaxes(first, second)).swapaxes(first, second)
        yield f"axes {first} and {second} swapped", swapped
    for axis in range(4):
        yield f"axis {axis} reversed", kind.reverse(kind.put(np.flip(a, axis)), axis)
