#!/usr/bin/env bash
# Installs the Python package into fresh environments, from a wheel and from git, and uses it there.
# It needs PyPI. From git it builds the latest commit, so it misses uncommitted changes.
#
# Usage: pip.sh WHEEL
set -euo pipefail
wheel=$(realpath "$1")
# shellcheck source=tests/package/common.sh
source "$(dirname "$0")/common.sh"
export PIP_DISABLE_PIP_VERSION_CHECK=1

# What a newcomer does first, with nothing but what the package brings along.
try_environment() {
    "$1/bin/python" -B "$root/tests/python/test_manual.py"
    "$1/bin/assay" verify det n=4 variant=numpy
    "$1/bin/assay" selftest scale
}

try_wheel() {
    python3 -m venv "from wheel"
    "from wheel/bin/pip" install -q "$wheel"
    try_environment "from wheel"
    "from wheel/bin/assay" verify gf256-rref n=20 variant=cpu,flint,m4rie
    local system='/(libc|libm|libdl|librt|libpthread|libgcc_s|libstdc\+\+|libz|ld-linux[^/]*)\.so'
    if ldd "from wheel"/lib/*/site-packages/assay/{bin/assay,*.so,lib/assay/{,python/}*.so} |
        grep -F '=>' | grep -Ev -e "$system" -e '/site-packages/'; then
        fail "the wheel needs libraries that it does not hold"
    fi
    # The build's own tests have the system's NumPy and neither JAX nor galois.
    "from wheel/bin/pip" install -q --no-compile pytest jax galois
    "from wheel/bin/python" -B -m pytest -q -rN -p no:cacheprovider "$root/tests/python"
}

try_git() {
    python3 -m venv from-git
    local url
    url=git+file://$root@$(git -C "$root" rev-parse HEAD)
    # As on a machine that has none of the headers.
    if CMAKE_ARGS="-DASSAY_CUDA=OFF -DCMAKE_FIND_ROOT_PATH=$scratch -DCMAKE_FIND_ROOT_PATH_MODE_INCLUDE=ONLY" \
        from-git/bin/pip install -q "$url" 2>complaint; then
        fail "it was installed without FLINT's headers"
    fi
    grep -E 'apt-get install libflint-dev .*librandom123-dev' complaint
    # The wheel has shown the optimised kernels, which take minutes to compile.
    CMAKE_ARGS="-DASSAY_CUDA=OFF -DCMAKE_C_FLAGS_RELEASE=-Og" from-git/bin/pip install -q "$url"
    try_environment from-git
}

try_wheel
try_git
