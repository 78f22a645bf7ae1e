"""CuPy arrays. Its memory pool is ordered on the current stream, and so are the calls."""

import functools

import cupy

from .._context import Context, current_options, find_context
from .place import Array, DType, Place, Shape, as_numpy

_NO_SYNCHRONISATION = -1  # DLPack's stream for a consumer that orders the work itself


class CupyPlace(Place):
    xp = cupy

    def __init__(self, gpu: int) -> None:
        self.gpu = gpu

    def asarray(self, a: object) -> Array:
        return a if isinstance(a, cupy.ndarray) else cupy.asarray(as_numpy(a))

    def empty(self, shape: Shape, dtype: DType) -> Array:
        return cupy.empty(shape, dtype)

    def result(self, a: Array) -> Array:
        return a

    def export(self, a: Array) -> object:
        return a.__dlpack__(stream=_NO_SYNCHRONISATION)

    def context(self) -> Context:
        return find_context(self.gpu, cupy.cuda.get_current_stream().ptr, current_options.get())


_place_on = functools.cache(CupyPlace)


def place_of(a: Array) -> Place:
    # CuPy allocates and computes on its current device, whatever the arrays' own.
    gpu, current = a.device.id, cupy.cuda.runtime.getDevice()
    if gpu != current:
        raise ValueError(
            f"an array is on GPU {gpu}, but CuPy's current device is {current}; "
            "make the call within 'with array.device:'"
        )
    return _place_on(gpu)
