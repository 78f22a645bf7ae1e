import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from assay import eigcount_tridiagonal, eigh_tridiagonal, eigvalsh_tridiagonal
from kinds import layouts


def dense_eigenvalues(d, e):
    n = d.shape[-1]
    t = np.zeros((*np.broadcast_shapes(d.shape[:-1], e.shape[:-1]), n, n))
    t[..., range(n), range(n)] = d
    t[..., range(1, n), range(n - 1)] = e
    return np.linalg.eigvalsh(t)


@pytest.mark.parametrize(
    ("d_shape", "e_shape"),
    [
        ((40,), (39,)),
        ((1,), (0,)),
        ((0,), (0,)),
        ((3, 1), (3, 0)),
        ((2, 3, 9), (2, 3, 8)),
        ((4, 9), (8,)),
        ((3, 9), (2, 1, 8)),
        ((0, 5), (0, 4)),
    ],
)
@pytest.mark.parametrize("dtype", [np.float64, np.float32])
def test_all_eigenvalues(kind, rng, d_shape, e_shape, dtype):
    d, e = rng.random(d_shape, dtype), rng.random(e_shape, dtype)
    values = kind.get(eigvalsh_tridiagonal(kind.put(d), kind.put(e)))
    expected = dense_eigenvalues(d, e)
    assert (values.shape, values.dtype) == (expected.shape, dtype)
    assert_allclose(values, expected, atol=100 * np.finfo(dtype).eps)


@pytest.mark.parametrize(
    ("select", "limits"), [("a", None), ("i", (2, 5)), ("v", (0.1, 0.9)), ("v", (9, 10))]
)
@pytest.mark.parametrize("dtype", [np.float64, np.float32])
def test_vectors(kind, rng, select, limits, dtype):
    d, e = rng.random((2, 3, 9), dtype), rng.random((2, 3, 8), dtype)
    operands = kind.put(d), kind.put(e), False, select, limits
    w, v = map(kind.get, eigh_tridiagonal(*operands))
    first = kind.get(eigh_tridiagonal(*operands, first_components=True)[1])
    tiny = 100 * np.finfo(dtype).eps
    assert (v.shape, v.dtype) == ((2, 3, 9, w.shape[-1]), dtype)
    assert_allclose(w, eigvalsh_tridiagonal(d, e, select, limits), atol=tiny)
    assert_allclose(first, v[..., 0, :], atol=tiny)
    assert_array_equal(np.isnan(first), np.isnan(w))
    product = d[..., None] * v
    product[..., 1:, :] += e[..., None] * v[..., :-1, :]
    product[..., :-1, :] += e[..., None] * v[..., 1:, :]
    assert_allclose(product, v * w[..., None, :], atol=tiny)
    assert_allclose(np.linalg.norm(v, axis=-2), w * 0 + 1, atol=tiny)


def test_gauss_legendre_quadrature():
    k = np.arange(1, 50)
    nodes, first = eigh_tridiagonal(np.zeros(50), k / np.sqrt(4 * k**2 - 1), first_components=True)
    assert_allclose((nodes, 2 * first**2), np.polynomial.legendre.leggauss(50), atol=1e-14)


def test_any_strides(kind, rng):
    d, e = rng.random((2, 3, 2, 6)), rng.random((2, 3, 2, 5))
    for (name, some_d), (_, some_e) in zip(layouts(kind, d), layouts(kind, e), strict=True):
        values = kind.get(eigvalsh_tridiagonal(some_d, some_e))
        assert_allclose(values, dense_eigenvalues(d, e), atol=1e-13, err_msg=name)


@pytest.mark.parametrize(
    "selection", [("i", (3, 7)), ("index", (0, 0)), ("v", (0.2, 1.1)), ("V", (50, 60))]
)
def test_selects_as_scipy_does(kind, rng, selection):
    linalg = pytest.importorskip("scipy.linalg")
    d, e = rng.random(20), rng.random(19)
    values = kind.get(eigvalsh_tridiagonal(kind.put(d), kind.put(e), *selection))
    expected = linalg.eigvalsh_tridiagonal(d, e, *selection)
    assert values.shape == expected.shape
    assert_allclose(values, expected, atol=1e-13)


def test_short_rows_of_a_batch_end_in_nan(kind):
    d = kind.put([[1.0, 2, 3], [1, 5, 6], [7, 8, 9]])
    values = eigvalsh_tridiagonal(d, [0, 0], select="v", select_range=(-np.inf, 2.5))
    assert_allclose(kind.get(values), [[1, 2], [1, np.nan], [np.nan, np.nan]])


def test_tolerance_is_passed_on(rng):
    d, e = rng.random(30), rng.random(29)
    error = abs(eigvalsh_tridiagonal(d, e, tol=1e-3) - dense_eigenvalues(d, e)).max()
    assert 1e-10 < error <= 1e-3


def test_counts(kind, rng):
    d, e, shifts = rng.random((3, 12)), rng.random((3, 11)), np.array([-5, 0.25, 1, 5])
    expected = (dense_eigenvalues(d, e)[:, None, :] < shifts[:, None]).sum(-1)
    d, e = kind.put(d), kind.put(e)
    for given in shifts.tolist(), kind.put(shifts), kind.put(shifts.astype(np.float32)):
        assert_array_equal(kind.get(eigcount_tridiagonal(d, e, given)), expected)
    assert_array_equal(kind.get(eigcount_tridiagonal(d, e, 1)), expected[:, 2])
    assert kind.get(eigcount_tridiagonal(d[0], e[0], 1)) == expected[0, 2]


def test_entries_that_are_not_finite(kind):
    d, e = kind.put([[1.0, 2], [np.nan, 2]]), kind.put([0.0])
    with pytest.raises(ValueError, match="index 1 of the batch, the matrix holds a NaN"):
        eigvalsh_tridiagonal(d, e)
    values = eigvalsh_tridiagonal(d, e, check_finite=False)
    assert_allclose(kind.get(values), [[1, 2], [np.nan, np.nan]])
    assert_array_equal(kind.get(eigcount_tridiagonal(d, e, 5, check_finite=False)), [2, -1])


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"e": [1, 1, 1]}, "d has 3 entries and e has 3"),
        ({"d": 1}, r"d has shape \(\)"),
        ({"d": np.ones((2, 3)), "e": np.ones((3, 2))}, "cannot be broadcast"),
        ({"select": "x"}, "select is 'x'"),
        ({"select": "i"}, "needs select_range"),
        ({"select": "i", "select_range": (1, 3)}, "max < 3"),
        ({"select": "v", "select_range": (2, 1)}, "no interval from 2 to 1"),
        ({"tol": -1}, "tolerance"),
    ],
)
def test_bad_input(changes, cause):
    with pytest.raises(ValueError, match=cause):
        eigvalsh_tridiagonal(**{"d": [1, 2, 3], "e": [1, 1], **changes})
