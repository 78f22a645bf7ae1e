#!/usr/bin/env bash
# A project in C alone takes the library from git, as it is in the latest commit.
#
# Usage: fetch.sh [NVCC]
set -euo pipefail
nvcc=${1:-}
# shellcheck source=tests/package/common.sh
source "$(dirname "$0")/common.sh"

if [[ ! -e $root/.git ]]; then
    echo "skipped: this is not a git checkout"
    exit 77
fi
fetch=(-DASSAY_URL="file://$root" -DASSAY_TAG="$(git -C "$root" rev-parse HEAD)")

try_library_examples "$root/examples/library" "${fetch[@]}" -DASSAY_CUDA=OFF
check_exports library/_deps/assay-build/lib
if grep -iE '^(FLINT|LAPACK|GMP)' library/CMakeCache.txt; then
    fail "the library alone looked for the references"
fi

# The kernels take minutes to compile. A language that the outer project lacks shows before that.
if [[ $nvcc ]]; then
    cmake library -DASSAY_CUDA=ON -DCUDAToolkit_ROOT="$(dirname "$nvcc")/.." \
        -DCMAKE_REQUIRE_FIND_PACKAGE_CUDAToolkit=ON
fi
