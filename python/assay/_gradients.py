"""The derivatives of `slogdet` and `inv` in PyTorch.

Both are written in terms of the inverse, which is itself an output. So they can be differentiated
again, as a Laplacian needs.
"""

from typing import Any

import torch
from torch._C import _functorch

from ._det import invert
from ._places import Array, place_of


class Inverse(torch.autograd.Function):  # type: ignore[misc, unused-ignore]
    """Gives the inverses, the signs and the logarithms."""

    @staticmethod
    def forward(a: Array) -> tuple[Array, Array, Array]:
        return invert(place_of(a), a.detach())

    @staticmethod
    def setup_context(ctx: Any, inputs: tuple[Array], output: tuple[Array, Array, Array]) -> None:
        inverse, sign, _ = output
        ctx.mark_non_differentiable(sign)
        ctx.set_materialize_grads(False)
        ctx.save_for_backward(inverse)
        ctx.save_for_forward(inverse)

    @staticmethod
    def backward(ctx: Any, *gradients: Array) -> Array:
        of_inverse, _, of_log = gradients
        transposed = ctx.saved_tensors[0].mT
        total = None if of_log is None else of_log[..., None, None] * transposed
        if of_inverse is None:
            return total
        product = transposed @ of_inverse @ transposed
        return -product if total is None else total - product

    @staticmethod
    def jvp(ctx: Any, *tangents: Array) -> tuple[Array, None, Array]:
        # PyTorch would take the result for a constant, and silently give a wrong answer.
        transforms = [level.key() for level in _functorch.get_interpreter_stack() or ()]
        if transforms.count(_functorch.TransformType.Jvp) > 1:
            raise NotImplementedError("forward mode cannot be nested here; use jacfwd(jacrev(f))")
        (inverse,) = ctx.saved_tensors
        step = inverse @ tangents[0]
        return -step @ inverse, None, step.diagonal(0, -2, -1).sum(-1)

    @staticmethod
    def vmap(_info: Any, in_dims: tuple[int], a: Array) -> tuple[Any, tuple[int, int, int]]:
        return Inverse.apply(a.movedim(in_dims[0], 0)), (0, 0, 0)


class InverseInTorch1(Inverse):
    """Before version 2, PyTorch hands the context to `forward`, and has no `setup_context`."""

    @staticmethod
    def forward(ctx: Any, a: Array) -> tuple[Array, Array, Array]:  # type: ignore[override]
        output = Inverse.forward(a)
        Inverse.setup_context(ctx, (a,), output)
        return output

    jvp = torch.autograd.Function.jvp  # its forward mode fails on an output without a derivative


invert_differentiably = (Inverse if torch.__version__ >= "2" else InverseInTorch1).apply
