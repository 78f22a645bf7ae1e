"""JAX arrays.

JAX does not share its stream, so a call waits for its operands, and then for its own work. It
writes only into new arrays that nobody else has seen. Unless 64-bit types are enabled, ranks and
other such numbers pass through NumPy.
"""

import functools
from collections.abc import Callable

import jax
import jax.numpy as jnp
import numpy as np

from .. import _core
from .._context import DEFAULTS, Context, current_options, find_context
from .place import HOST, Array, DType, Place, Shape, as_numpy


def _is_enabled(dtype: DType) -> bool:
    return bool(jax.dtypes.canonicalize_dtype(dtype) == dtype)


class JaxPlace(Place):
    xp = jnp

    def __init__(self, device: jax.Device) -> None:
        if device.platform not in ("cpu", "gpu", "cuda"):
            raise TypeError(f"an array is on {device}, but must be on the CPU or a GPU")
        self.device = device
        self.gpu = None if device.platform == "cpu" else device.local_hardware_id

    @property
    def widest_float(self) -> DType:
        return jax.dtypes.canonicalize_dtype(self.float64)

    def asarray(self, a: object) -> Array:
        return a if isinstance(a, jax.Array) else jax.device_put(as_numpy(a), self.device)

    def kind(self, a: Array) -> str:
        return "f" if jnp.issubdtype(a.dtype, jnp.floating) else super().kind(a)

    def astype(self, a: Array, dtype: DType) -> Array:
        return a.astype(dtype) if _is_enabled(dtype) else np.asarray(a, dtype)

    def copy(self, a: Array) -> Array:
        return jnp.array(a, copy=True)

    def empty(self, shape: Shape, dtype: DType) -> Array:
        return self.zeros(shape, dtype) if _is_enabled(dtype) else np.empty(shape, dtype)

    def zeros(self, shape: Shape, dtype: DType) -> Array:
        # JAX may share one buffer among equal scalars, but the result of indexing is its own.
        if not shape:
            return self.zeros((2,), dtype)[0]
        return jnp.zeros(shape, dtype, device=self.device)

    def result(self, a: Array) -> Array:
        return self.asarray(a)

    def export(self, a: Array) -> object:
        if isinstance(a, np.ndarray) or a.size == 0:  # an empty array may have no buffer
            return np.asarray(a)
        return a.block_until_ready().__dlpack__()

    def context(self) -> Context:
        return find_context(self.gpu, 0, current_options.get())

    def call(
        self, function: Callable[..., None], *arguments: object, polynomial: int | None = None
    ) -> None:
        super().call(function, *arguments, polynomial=polynomial)
        if self.gpu is not None:
            self._wait_for_stream()

    def _wait_for_stream(self) -> None:
        """The library waits for its stream whenever a result goes to host memory."""
        context = find_context(self.gpu, 0, DEFAULTS)
        _core.det(context.handle, HOST.view(np.ones((1, 1))), HOST.view(np.empty(1)))


_place_on = functools.cache(JaxPlace)


def place_of(a: Array) -> Place:
    if isinstance(a, jax.core.Tracer):
        raise TypeError("JAX cannot trace assay's calls; under jit or vmap use jax.pure_callback")
    device, *others = a.devices()
    if others:
        raise ValueError("an array is spread over several devices, but must be on one")
    return _place_on(device)
