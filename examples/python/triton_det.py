"""A Triton kernel with parameters: determinants of small matrices, by elimination in registers.

A program holds a tile of whole matrices, each padded to a power of two. Rows never move. Each step
takes the largest entry of its column among the rows that have not yet held a pivot.

assay verify det variant=triton --plugin triton_det.py
assay tune det n=8 mib=256 variant=triton,torch,cuda --plugin triton_det.py --out tuned
"""

import torch
import triton
import triton.language as tl

import assay

MAX_ROWS = 32
NEED_SCALING = {
    "badly-scaled",
    "scaled-rows",
    "subnormal",
    "near-overflow",
    "not-finite",
    "scaled-sparse",
    "graded",
}


@triton.jit(do_not_specialize=["batch", "n", "row_stride"])  # type: ignore[untyped-decorator]
def eliminate(
    matrices: tl.tensor,
    dets: tl.tensor,
    batch: int,
    n: int,
    row_stride: int,
    N: tl.constexpr,
    MATRICES: tl.constexpr,
) -> None:
    index = tl.program_id(0).to(tl.int64) * MATRICES + tl.arange(0, MATRICES)
    rows = tl.arange(0, N)[None, :]
    cols = tl.arange(0, N)[None, None, :]
    offsets = (index[:, None] * n + rows)[:, :, None] * row_stride + cols
    inside = ((index < batch)[:, None] & (rows < n))[:, :, None] & (cols < n)
    a = tl.load(matrices + offsets, mask=inside, other=0)

    is_free = tl.full((MATRICES, N), 1, tl.int1)
    det = tl.full((MATRICES,), 1, tl.float64)
    for k in range(n):
        column = tl.sum(tl.where(cols == k, a, 0), axis=2)
        chosen = tl.argmax(tl.where(is_free, tl.abs(column), -1), axis=1)[:, None]
        pivot = tl.sum(tl.where(rows == chosen, column, 0), axis=1)
        pivot_row = tl.sum(tl.where((rows == chosen)[:, :, None], a, 0), axis=1)

        # Moving the row up past the free ones would change the sign once for each.
        passed = tl.sum((is_free & (rows < chosen)).to(tl.int32), axis=1)
        det *= tl.where(passed % 2 == 1, -pivot, pivot)
        is_free &= rows != chosen
        factors = tl.where(is_free, column / tl.where(pivot == 0, 1, pivot)[:, None], 0)
        a -= factors[:, :, None] * pivot_row[:, None, :]
    tl.store(dets + index, det, mask=index < batch)


@assay.variant(
    "det",
    name="triton",
    framework="torch",
    params={"entries": [256, 512, 1024, 2048, 4096], "warps": [1, 2, 4, 8]},
)
def determinants(
    A: torch.Tensor, det: torch.Tensor, family: str | None, entries: int = 1024, warps: int = 4
) -> None:
    batch, n, _ = A.shape
    if not 0 < n <= MAX_ROWS:
        raise assay.Skip(f"it takes 1 to {MAX_ROWS} rows")
    if family in NEED_SCALING:
        raise assay.Skip("like LAPACK's getrf, it does not scale its input")
    padded = triton.next_power_of_2(n)
    matrices = max(entries // padded**2, 1)
    grid = (triton.cdiv(batch, matrices),)
    eliminate[grid](A, det, batch, n, A.stride(1), padded, matrices, num_warps=warps)
