#!/bin/sh
# NumPy and SciPy write files that the program reads, and read the files that it writes.
set -eu
assay=$(realpath "$1")
python=/usr/bin/python3
if ! "$python" -c 'import numpy, scipy' 2>/dev/null; then
    echo "skipped: needs python3-numpy and python3-scipy"
    exit 77
fi
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"

# Each folder gets one matrix, saved in many ways. Only "plain" is read to find what the rest give.
"$python" - <<'PYTHON'
import gzip, json, os, numpy as np, scipy.io, scipy.sparse

def save(folder, a, types):
    os.mkdir(folder)
    np.savetxt(f"{folder}.plain", a, fmt="%g")
    for t in types:
        np.save(f"{folder}/{t}-little", a.astype("<" + t))
        np.save(f"{folder}/{t}-big-fortran", np.asfortranarray(a.astype(">" + t)))
    for version in 2, 3:
        with gzip.open(f"{folder}/version{version}.npy.gz", "wb") as file:
            np.lib.format.write_array(file, a, (version, 0))
    np.savetxt(f"{folder}/default.txt.gz", a, header="a title")
    np.savetxt(f"{folder}/commas.csv", a, delimiter=",")
    scipy.io.mmwrite(f"{folder}/array", a)
    scipy.io.mmwrite(f"{folder}/coordinate", scipy.sparse.coo_matrix(a))
    for layout in "csr", "csc", "coo", "bsr", "dia":
        sparse = scipy.sparse.coo_matrix(a).asformat(layout)
        scipy.sparse.save_npz(f"{folder}/{layout}", sparse, compressed=False)
        scipy.sparse.save_npz(f"{folder}/{layout}-floats", sparse.astype("f4"))
    np.savez_compressed(f"{folder}/dense", a)
    for name, text in ("str", str(a)), ("repr", repr(a)), ("json", json.dumps(a.tolist(), indent=1)):
        with open(f"{folder}/{name}.txt", "w") as file:
            print(text, file=file)

random = np.random.default_rng(1)
floats = ["f2", "f4", "f8"]
wide = floats + ["i2", "i4", "i8"]
bits = random.integers(0, 2, (5, 70))
save("bits", bits, wide + ["b1", "i1", "u1"])
np.savetxt("bits/truths.csv", bits.astype(bool), fmt="%s", delimiter=",")
scipy.io.mmwrite("bits/pattern", scipy.sparse.coo_matrix(bits), field="pattern")
save("bytes", random.integers(0, 256, (4, 9), np.uint8), wide + ["u1", "u2", "u4", "u8"])
square = random.integers(-60, 60, (4, 4))
save("integers", square, wide + ["i1"])
save("skew", (square - square.T) / 4, floats)
band = np.triu(np.tril(square, 1)) / 8
save("band", band + band.T, floats)

batch = random.integers(1, 256, (3, 4, 4))
np.save("batch", np.asfortranarray(batch))
np.save("stacks", np.asfortranarray(random.integers(0, 2, (2, 3, 5, 5))))
np.save("long", np.array([[-2**63, 2**63 - 1], [1, -1]]))
np.save("column", np.array([1, 0, 1, 1, 0], bool))
for i, matrix in enumerate(batch):
    np.savetxt(f"batch{i}.txt", matrix)
PYTHON

all_agree() {
    folder=$1
    shift
    "$assay" run "$@" "$folder.plain" >"$folder.expected"
    for file in "$folder"/*; do
        "$assay" run "$@" "$file" | cmp - "$folder.expected" || { echo "$file differs" && exit 1; }
    done
    for extension in txt csv mtx npy csv.gz; do
        "$assay" run "$@" "$folder.plain" -o "$folder.$extension"
    done
}
all_agree bits rref
all_agree bytes rref --field gf256
all_agree band eig
all_agree integers det --type f32
all_agree skew det --log
"$assay" run det batch.npy -o dets.npy
"$assay" run inverse batch.npy --field gf256 -o inverses.npy
"$assay" run rank batch.npy --field gf256 -o ranks.npy
"$assay" run solve bits.plain column.npy -o solution.npy
"$assay" run mul stacks.npy bits/csr.npz -o products.npy
"$assay" run det stacks.npy -o stacked-dets.npy
test "$("$assay" run det long.npy --exact)" = 1
for i in 0 1 2; do
    "$assay" run inverse "batch$i.txt" --field gf256 -o "inverse$i.txt"
done

"$python" - <<'PYTHON'
import numpy as np, scipy.io, scipy.sparse
from numpy.testing import assert_allclose, assert_array_equal

for name in "bits", "bytes", "band", "integers", "skew":
    ours = np.load(f"{name}.npy")
    market = scipy.sparse.coo_matrix(scipy.io.mmread(f"{name}.mtx")).toarray()
    texts = [np.loadtxt(f"{name}.{e}", delimiter=",") for e in ("csv", "csv.gz")]
    for other in market, np.loadtxt(f"{name}.txt"), *texts:
        assert_array_equal(other.ravel().astype(ours.dtype), ours.ravel())
assert_allclose(np.load("band.npy"), np.linalg.eigvalsh(np.loadtxt("band.plain")), 1e-12)
assert_allclose(np.load("integers.npy"), np.linalg.det(np.loadtxt("integers.plain")), 1e-4)
assert_allclose(np.load("skew.npy"), [np.linalg.slogdet(np.loadtxt("skew.plain"))], 1e-12)
assert_allclose(np.load("dets.npy"), np.linalg.det(np.load("batch.npy")), 1e-10)
assert_array_equal(np.load("inverses.npy"), [np.loadtxt(f"inverse{i}.txt") for i in range(3)])
assert_allclose(np.load("stacked-dets.npy"), np.linalg.det(np.load("stacks.npy")), atol=1e-12)
assert_array_equal(np.load("products.npy"), np.load("stacks.npy") @ np.loadtxt("bits.plain") % 2)
assert_array_equal(np.load("ranks.npy"), [4, 4, 4])
assert_array_equal(np.loadtxt("bits.plain") @ np.load("solution.npy") % 2, np.load("column.npy"))
PYTHON
