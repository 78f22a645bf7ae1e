"""A variant in NumPy: the product over GF(2) as a product of floats, reduced at the end.

assay verify gf2-mul variant=float-product --plugin float_product.py
"""

import numpy as np

import assay
from assay.gf2 import Packed, unpack


@assay.variant("gf2-mul")
def float_product(A: Packed, B: Packed, C: Packed, op: str, k: int) -> None:
    if k >= 2**24:
        raise assay.Skip("a float cannot count that far")
    a, b = unpack(A).astype(np.float32), unpack(B).astype(np.float32)
    sums = a @ (b.T if op == "mul-bt" else b)
    if op == "addmul":
        sums += unpack(C)
    C[...] = (sums.astype(np.int32) & 1).astype(np.uint8)
