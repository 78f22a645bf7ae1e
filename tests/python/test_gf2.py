"""Packed and sparse operands."""

import pickle

import numpy as np
import pytest
from numpy.testing import assert_array_equal

import naive
from assay import _bits, _places, gf2, gf256


@pytest.mark.parametrize("shape", [(70,), (3, 64), (2, 3, 13), (0, 9), (4, 0)], ids=str)
def test_packing(kind, rng, shape):
    a = rng.integers(0, 2, shape, np.uint8)
    padded = np.pad(a, [(0, 0)] * (a.ndim - 1) + [(0, -shape[-1] % 64)])
    expected = np.packbits(padded, axis=-1, bitorder="little")
    packed = gf2.pack(kind.put(a))
    assert packed.shape == shape
    assert_array_equal(kind.get(packed.data), expected)
    assert_array_equal(kind.get(gf2.unpack(packed)), a)

    # The GPU's way works anywhere, so it is tested without one too.
    place = _places.place_of(packed.data)
    bits = _bits.pack_by_framework(place, kind.put(a))
    entries = _bits.unpack_by_framework(place, bits, shape[-1])
    assert bits.dtype == entries.dtype == place.uint8
    assert_array_equal(kind.get(bits), expected)
    assert_array_equal(kind.get(entries), a)


def test_packed_stays_packed(kind, rng):
    a = np.triu(rng.integers(0, 2, (70, 70), np.uint8), 1) | np.eye(70, dtype=np.uint8)
    for call, operands in [
        (gf2.matmul, (a, a)),
        (gf2.matmul, (a, a[0])),
        (gf2.solve, (a, a[0])),
        (gf2.rref, (a[:9],)),
        (gf2.null_space, (a[:9],)),
        (gf2.transpose, (a[:9],)),
        (gf2.inv, (a,)),
    ]:
        *first, last = map(kind.put, operands)
        result = call(*first, gf2.pack(last))
        assert_array_equal(kind.get(result.data), gf2.pack(call(*operands)).data)


def test_packed_data_of_the_users_own(kind, rng):
    """It may be unaligned, and its padding may hold anything."""
    whole = rng.integers(0, 256, (5, 11), np.uint8)
    a = np.unpackbits(whole[:, 3:], axis=-1, bitorder="little")[:, :20]
    packed = gf2.Packed(kind.put(whole)[:, 3:], 20)
    assert_array_equal(kind.get(gf2.unpack(packed)), a)
    assert_array_equal(kind.get(gf2.unpack(gf2.rref(packed))), naive.rref(a)[0])


def test_packed_can_be_pickled():
    assert gf2.rank(pickle.loads(pickle.dumps(gf2.pack(np.eye(5))))) == 5


def test_bad_packed_data():
    with pytest.raises(ValueError, match="65 columns need rows of 16 bytes"):
        gf2.Packed(np.zeros((2, 8), np.uint8), 65)
    with pytest.raises(TypeError, match="uint8"):
        gf2.Packed(np.zeros((2, 8), np.uint64), 64)
    with pytest.raises(TypeError, match="must be Packed"):
        gf2.unpack(np.eye(2))


@pytest.mark.parametrize("layout", ["bsr", "coo", "csc", "csr", "dia", "dok", "lil"])
@pytest.mark.parametrize("flavour", ["array", "matrix"])
def test_sparse_matrices(rng, layout, flavour):
    make = getattr(pytest.importorskip("scipy.sparse"), f"{layout}_{flavour}")
    a = (rng.random((12, 70)) < 0.1).astype(np.uint8)
    assert_array_equal(gf2.rref(make(a)), naive.rref(a)[0])
    assert_array_equal(gf2.matmul(make(a == 1), make(a.T * 1.0)), naive.matmul(a, a.T))
    assert gf2.rank(make((3, 4))) == 0


def test_sparse_entries(kind):
    sparse = pytest.importorskip("scipy.sparse")
    stored_zero = sparse.coo_matrix(([1, 0], ([0, 1], [0, 1])))
    assert kind.get(gf2.matmul(stored_zero, kind.put([1, 1]))).tolist() == [1, 0]
    repeated = sparse.coo_matrix(([1, 1], ([0, 0], [0, 0])))
    with pytest.raises(ValueError, match="a holds 2"):
        gf2.rank(repeated)
    assert repeated.nnz == 2
    with pytest.raises(TypeError, match="toarray"):
        gf256.rank(stored_zero)
