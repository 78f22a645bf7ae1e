import csv
from pathlib import Path

import numpy as np
import pytest
from numpy.testing import assert_array_equal

from assay import lyra2
from kinds import layouts

VECTORS = Path(__file__).parents[2] / "datasets/lyra2/vectors.tsv"


def one_at_a_time(passwords, salts):
    batch = np.broadcast_shapes(passwords.shape[:-1], salts.shape[:-1])
    passwords, salts = (np.broadcast_to(s, batch + s.shape[-1:]) for s in (passwords, salts))
    digests = [lyra2(passwords[i].tobytes(), salts[i].tobytes()) for i in np.ndindex(batch)]
    return np.frombuffer(b"".join(digests), np.uint8).reshape(*batch, 32)


def test_known_digests():
    vectors = list(csv.DictReader(VECTORS.read_text().splitlines(), delimiter="\t"))
    assert vectors
    for v in vectors:
        digest = lyra2(
            bytes.fromhex(v["password_hex"]),
            bytes.fromhex(v["salt_hex"]),
            version=int(v["variant"][1]),
            length=int(v["out_len"]),
            time=int(v["time_cost"]),
            rows=int(v["rows"]),
            cols=int(v["cols"]),
        )
        assert digest.hex() == v["digest_hex"]


@pytest.mark.parametrize(("version", "size"), [(1, 8), (2, 4), (3, 4)])
def test_defaults_are_the_proof_of_work(version, size):
    expected = lyra2(b"block", b"block", version=version, time=1, rows=size, cols=size, length=32)
    assert lyra2(b"block", version=version) == expected


@pytest.mark.parametrize(
    "shapes",
    [((5, 32), (5, 32)), ((2, 3, 7), (4,)), ((7,), (3, 4)), ((2, 1, 7), (3, 0)), ((0, 7), (4,))],
    ids=str,
)
def test_batches(kind, rng, shapes):
    passwords, salts = (rng.integers(0, 256, shape, np.uint8) for shape in shapes)
    digests = kind.get(lyra2(kind.put(passwords), kind.put(salts)))
    assert_array_equal(digests, one_at_a_time(passwords, salts))


def test_any_strides(kind, rng):
    passwords = rng.integers(0, 256, (2, 3, 2, 32), np.uint8)
    for name, strided in layouts(kind, passwords):
        assert_array_equal(kind.get(lyra2(strided)), one_at_a_time(passwords, passwords), name)


def test_bytes_beside_an_array(kind):
    digests = kind.get(lyra2(kind.put([[97], [98]]), b"salt"))
    assert [row.tobytes() for row in digests] == [lyra2(b"a", b"salt"), lyra2(b"b", b"salt")]


def test_lists_of_any_lengths():
    strings = [b"one", b"", bytearray(b"three"), b"two", b"nul\0"]
    assert lyra2(strings) == [lyra2(s) for s in strings]
    assert lyra2(strings, b"salt") == [lyra2(s, b"salt") for s in strings]
    assert lyra2(b"word", strings) == [lyra2(b"word", s) for s in strings]
    assert lyra2([]) == []


@pytest.mark.parametrize(
    ("changes", "error", "cause"),
    [
        ({"passwords": "text"}, TypeError, "encode text"),
        ({"passwords": [b"a", b"b"], "salts": [b"c"]}, ValueError, "2 passwords, but 1 salts"),
        ({"passwords": bytes(5000)}, ValueError, "need a matrix"),
        ({"version": 4}, ValueError, "1, 2 or 3"),
        ({"rows": 2}, ValueError, "rows is 2"),
        ({"length": -1}, ValueError, "length is -1"),
    ],
)
def test_bad_input(changes, error, cause):
    with pytest.raises(error, match=cause):
        lyra2(**{"passwords": b"word", **changes})
