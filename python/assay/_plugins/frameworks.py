"""Views the harness's memory in each framework, and sets the framework's stream and threads."""

import importlib
from collections.abc import Callable
from types import SimpleNamespace
from typing import Any, NamedTuple

import numpy as np

from .._places import Array, Shape
from . import abi
from .definitions import Skip


class Region(NamedTuple):
    """Where an array lies."""

    address: int
    dtype: np.dtype[Any]
    shape: Shape
    strides: Shape | None = None  # in bytes; None for row-major order with no gaps

    def interface(self) -> dict[str, object]:
        return {
            "version": 3,
            "data": (self.address, False),
            "typestr": self.dtype.str,
            "shape": self.shape,
            "strides": self.strides,
        }


class NumPy:
    """One row's use of a framework. The others override what they do differently."""

    def __init__(self, call: abi.Call) -> None:
        pass

    def view(self, region: Region) -> Array:
        if 0 in region.shape:
            return np.empty(region.shape, region.dtype)
        return np.asarray(SimpleNamespace(__array_interface__=region.interface()))

    def wrap(self, run: Callable[[], object]) -> Callable[[], object]:
        """`run` with whatever must come before each call."""
        return run

    def close(self) -> None:
        pass


def _require(package: str) -> Any:
    try:
        return importlib.import_module(package)
    except ImportError as error:
        raise Skip(f"it needs {package}: {error}") from None


class TorchOnCpu(NumPy):
    def __init__(self, call: abi.Call) -> None:
        self.torch = _require("torch")
        self.threads, self.usual_threads = call.threads, self.torch.get_num_threads()

    def view(self, region: Region) -> Array:
        return self.torch.from_numpy(super().view(region))

    def wrap(self, run: Callable[[], object]) -> Callable[[], object]:
        def on_own_threads() -> None:
            if self.torch.get_num_threads() != self.threads:  # rows take turns
                self.torch.set_num_threads(self.threads)
            run()

        return on_own_threads

    def close(self) -> None:
        # PyTorch may share the harness's OpenMP. The row that was opened first knows the count.
        self.torch.set_num_threads(max(self.usual_threads, self.torch.get_num_threads()))


class TorchOnGpu(NumPy):
    def __init__(self, call: abi.Call) -> None:
        self.torch = torch = _require("torch")
        if not torch.cuda.is_available():
            raise Skip(f"PyTorch {torch.__version__} finds no GPU")
        torch.cuda.set_stream(torch.cuda.ExternalStream(call.stream))

    def view(self, region: Region) -> Array:
        if 0 in region.shape:
            return self.torch.from_numpy(super().view(region)).cuda()
        memory = SimpleNamespace(__cuda_array_interface__=region.interface())
        return self.torch.as_tensor(memory, device="cuda")

    def close(self) -> None:
        self.torch.cuda.empty_cache()  # the next case's arrays may need the memory


class CuPy(NumPy):
    def __init__(self, call: abi.Call) -> None:
        self.cupy = _require("cupy")
        self.cupy.cuda.ExternalStream(call.stream).use()

    def view(self, region: Region) -> Array:
        if 0 in region.shape:
            return self.cupy.empty(region.shape, region.dtype)
        return self.cupy.asarray(SimpleNamespace(__cuda_array_interface__=region.interface()))

    def close(self) -> None:
        self.cupy.get_default_memory_pool().free_all_blocks()


def framework_for(name: str, memory: abi.Memory) -> type[NumPy]:
    if name == "torch":
        return TorchOnGpu if memory is abi.Memory.CUDA else TorchOnCpu
    return CuPy if name == "cupy" else NumPy
