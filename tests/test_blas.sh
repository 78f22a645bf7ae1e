#!/usr/bin/env bash
# OpenBLAS is named in the manifest, keeps to one thread and prints nothing.
#
# Usage: test_blas.sh PROGRAM
set -euo pipefail
assay=$1
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"
export OMP_NUM_THREADS=3 OPENBLAS_NUM_THREADS=3

"$assay" verify det n=150 batch=6 output=log variant=lapack --out rows >/dev/null 2>messages
diff /dev/null messages
grep -E '"blas": "OpenBLAS [0-9][^,]*, [[:alnum:]_]+, (serial|pthreads|OpenMP)"' rows/manifest.json

# The plug-in counts the worker's threads after LAPACK has run. The harness starts none here.
OMP_NUM_THREADS=1 "$assay" sweep det n=300 output=log variant=lapack,count_threads --samples 2 \
    --plugin "$(dirname "$assay")/../lib/tests/surroundings.so" --out timed
grep -q 'the process has 1 thread' timed/det.csv
