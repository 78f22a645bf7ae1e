"""Arithmetic by the definitions. GF(2) is the subfield {0, 1} of GF(256)."""

import functools

import numpy as np


@functools.cache
def products(poly):
    a, b = np.meshgrid(np.arange(256), np.arange(256))
    table = np.zeros_like(a)
    for bit in range(8):
        table ^= a * (b >> bit & 1)
        a = a << 1 ^ poly * (a >> 7)
    return table.astype(np.uint8)


def matmul(a, b, poly=0x11D):
    if b.ndim == 1:
        return matmul(a, b[:, None], poly)[..., 0]
    if a.ndim == 1:
        return matmul(a[None], b, poly)[..., 0, :]
    return np.bitwise_xor.reduce(products(poly)[a[..., None], b[..., None, :, :]], axis=-2)


def rref(a, poly=0x11D):
    """The form of one matrix, and its pivot columns."""
    times, r, pivots = products(poly), a.copy(), []
    for col in range(a.shape[1]):
        top = len(pivots)
        for source in top + np.flatnonzero(r[top:, col])[:1]:
            pivot_row = times[np.argmax(times[r[source, col]] == 1), r[source]]
            r[source] = r[top]
            r ^= times[r[:, col, None], pivot_row]
            r[top] = pivot_row
            pivots.append(col)
    return r, pivots


def rank(a, poly=0x11D):
    return len(rref(a, poly)[1])
