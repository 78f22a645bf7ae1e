"""What GF(2) and GF(256) share."""

import numpy as np
import pytest
from numpy.testing import assert_array_equal

import naive
from assay import gf2, gf256
from kinds import layouts

each_field = pytest.mark.parametrize("field", [gf2, gf256], ids=["gf2", "gf256"])


def draw(rng, field, *shape):
    return rng.integers(0, 2 if field is gf2 else 256, shape, np.uint8)


def assert_same(kind, result, expected, name=""):
    result = kind.get(result)
    assert (result.shape, result.dtype) == (expected.shape, np.uint8), name
    assert_array_equal(result, expected, name)


@each_field
@pytest.mark.parametrize(
    ("a_shape", "b_shape"),
    [
        ((5, 70), (70, 131)),
        ((3, 64), (64, 64)),
        ((2, 3, 4, 9), (9, 5)),
        ((4, 9), (3, 9, 5)),
        ((2, 1, 4, 9), (3, 9, 5)),
        ((1, 4, 9), (3, 9, 5)),
        ((9,), (2, 9, 5)),
        ((2, 4, 9), (9,)),
        ((9,), (9,)),
        ((3, 0), (0, 5)),
        ((0, 4, 9), (9, 5)),
        ((4, 9), (0, 9, 5)),
    ],
    ids=str,
)
def test_matmul(kind, rng, field, a_shape, b_shape):
    a, b = draw(rng, field, *a_shape), draw(rng, field, *b_shape)
    assert_same(kind, field.matmul(kind.put(a), kind.put(b)), naive.matmul(a, b))


@each_field
def test_any_strides(kind, rng, field):
    a = draw(rng, field, 2, 3, 10, 10)
    forms = np.reshape([naive.rref(one)[0] for one in a.reshape(6, 10, 10)], a.shape)
    for name, strided in layouts(kind, a):
        assert_same(kind, field.matmul(strided, strided), naive.matmul(a, a), name)
        assert_same(kind, field.matmul(strided, strided[0, 0]), naive.matmul(a, a[0, 0]), name)
        assert_same(kind, field.matmul(strided, strided[0, 0, 0]), naive.matmul(a, a[0, 0, 0]))
        assert_same(kind, field.transpose(strided), a.swapaxes(2, 3), name)
        assert_same(kind, field.rref(strided), forms, name)
        assert_same(kind, strided, a, name)


@each_field
def test_numpy_arrays_and_lists_follow_the_other_operand(kind, rng, field):
    a, b = draw(rng, field, 3, 4), draw(rng, field, 4, 5)
    assert_same(kind, field.matmul(a.tolist(), kind.put(b)), naive.matmul(a, b))
    assert_same(kind, field.matmul(kind.put(a), b[:, ::-1]), naive.matmul(a, b[:, ::-1]))


@each_field
@pytest.mark.parametrize(
    ("m", "n", "most"), [(7, 70, 5), (9, 4, 4), (1, 3, 1), (0, 3, 0), (3, 0, 0)]
)
def test_elimination(kind, rng, field, m, n, most):
    a = naive.matmul(draw(rng, field, 3, m, most), draw(rng, field, 3, most, n))
    a[1] = 0
    forms, ranks, pivots, rows = map(kind.get, field.rref(kind.put(a), full_output=True))
    bases = kind.get(field.null_space(kind.put(a)))
    assert_array_equal(kind.get(field.rank(kind.put(a))), ranks)
    assert bases.shape == (3, n, n)
    for i, rank in enumerate(ranks):
        form, expected_pivots = naive.rref(a[i])
        assert_array_equal(forms[i], form)
        assert pivots[i].tolist() == expected_pivots + [-1] * (min(m, n) - rank)
        assert naive.rank(a[i][rows[i, :rank]]) == rank == len(expected_pivots)
        assert naive.rank(bases[i]) == n - rank
        assert not bases[i][:, n - rank :].any()
    assert not naive.matmul(a, bases).any()
    assert kind.get(field.null_space(kind.put(a[0]))).shape == (n, n - ranks[0])
    assert kind.get(field.rank(kind.put(a[0]))) == ranks[0]


@each_field
def test_an_empty_batch(kind, field):
    a = kind.put(np.zeros((2, 0, 3, 3), np.uint8))
    assert kind.get(field.rank(a)).shape == (2, 0)
    assert kind.get(field.null_space(a)).shape == (2, 0, 3, 0)
    for result in field.rref(a), field.inv(a), field.solve(a, a), field.transpose(a):
        assert kind.get(result).shape == (2, 0, 3, 3)


@each_field
@pytest.mark.parametrize(
    ("a_shape", "x_shape"),
    [((6, 70), (70, 3)), ((9, 4), (4,)), ((2, 6, 5), (2, 5, 3)), ((6, 5), (2, 5, 1))],
    ids=str,
)
def test_solve(kind, rng, field, a_shape, x_shape):
    a = draw(rng, field, *a_shape)
    b = naive.matmul(a, draw(rng, field, *x_shape))
    x = kind.get(field.solve(kind.put(a), kind.put(b)))
    assert x.shape == x_shape
    assert_array_equal(naive.matmul(a, x), b)


@each_field
def test_systems_with_no_solution(kind, field):
    a, b = kind.put([[[1, 1], [0, 1]], [[1, 1], [1, 1]]]), kind.put([0, 1])
    with pytest.raises(np.linalg.LinAlgError, match="index 1 of the batch, the system has no"):
        field.solve(a, b)
    x, solved = map(kind.get, field.solve(a, b, full_output=True))
    assert (x.tolist(), solved.tolist()) == ([[1, 1], [0, 0]], [True, False])


@each_field
def test_inv(kind, rng, field):
    identity = np.eye(67, dtype=np.uint8)
    entries = draw(rng, field, 67, 67)
    a = naive.matmul(np.tril(entries, -1) | identity, np.triu(entries, 1) | identity)
    assert_array_equal(naive.matmul(a, kind.get(field.inv(kind.put(a)))), identity)
    with pytest.raises(np.linalg.LinAlgError, match="singular"):
        field.inv(kind.put(0 * a))
    inverses, solved = map(kind.get, field.inv(kind.put([0 * a, a]), full_output=True))
    assert solved.tolist() == [False, True]
    assert_array_equal(naive.matmul(a, inverses), [0 * identity, identity])


@each_field
@pytest.mark.parametrize("dtype", [bool, np.int8, np.int16, np.int64, np.float32, np.float64])
def test_entries_of_any_real_type(kind, rng, field, dtype):
    a = draw(rng, gf2, 9, 9)
    assert_same(kind, field.rref(kind.put(a.astype(dtype)).swapaxes(0, 1)), naive.rref(a.T)[0])


@pytest.mark.parametrize(
    ("field", "entry", "dtype"),
    [
        (gf2, 2, np.uint8),
        (gf2, 256, np.int64),
        (gf2, 0.5, np.float32),
        (gf256, -1, np.int8),
        (gf256, 256, np.int32),
    ],
)
@pytest.mark.parametrize("col", [3, 9])
def test_entries_outside_the_field(kind, field, entry, dtype, col):
    b = np.zeros((2, 10), dtype)
    b[1, col] = entry
    with pytest.raises(ValueError, match=f"b holds {entry}, but its entries must be"):
        field.matmul([[1, 0]], kind.put(b))


@each_field
def test_bad_shapes_and_types(field):
    wide = np.ones((2, 3), np.uint8)
    with pytest.raises(ValueError, match=r"a has shape \(2, 3\) and b has shape \(2, 3\)"):
        field.matmul(wide, wide)
    with pytest.raises(ValueError, match=r"b has shape \(3,\)"):
        field.solve(wide, wide[0])
    with pytest.raises(ValueError, match=r"\(3,\), but must be a matrix"):
        field.rank(wide[0])
    with pytest.raises(ValueError, match=r"shape \(\)"):
        field.matmul(1, wide)
    with pytest.raises(np.linalg.LinAlgError, match="square"):
        field.inv(wide)
    with pytest.raises(TypeError, match="complex"):
        field.rank(wide + 0j)


def test_polynomials(kind, rng):
    a = draw(rng, gf256, 6, 8)
    for poly in 0x11B, 0x11D, 0x11B:
        product = gf256.matmul(kind.put(a), kind.put(a.T), poly=poly)
        assert_same(kind, product, naive.matmul(a, a.T, poly))
        assert_same(kind, gf256.rref(kind.put(a), poly=poly), naive.rref(a, poly)[0])
    for poly, cause in (0x100, "reducible"), (0x1B, "degree 8"):
        with pytest.raises(ValueError, match=cause):
            gf256.rank(kind.put(a), poly=poly)
