#!/usr/bin/env bash
# Installs a build, moves the installation, and uses it as other people's projects would.
#
# Usage: install.sh BUILD [NVCC]
set -euo pipefail
build=$(realpath "$1")
nvcc=${2:-}
# shellcheck source=tests/package/common.sh
source "$(dirname "$0")/common.sh"

prefix=$scratch/moved
examples=$prefix/share/assay/examples
assay=$prefix/bin/assay

install_and_move() {
    cmake --install "$build" --prefix "$scratch/first"
    mv first "$prefix"
    if grep -rlF -e "$scratch/first" -e "$build/" -e "$root/" "$prefix" --include='*.cmake' --include='*.pc' ||
        readelf -d "$assay" "$prefix"/lib/assay/{,selftest/}*.so | grep -F -e "$build" -e ':]' -e '::'; then
        fail "the installation looks for files outside itself"
    fi
    diff <(ls "$build/lib/assay") <(ls "$prefix/lib/assay")
    PKG_CONFIG_PATH=$(dirname "$(find "$prefix" -name assay.pc)")
    export PKG_CONFIG_PATH
    libdir=$(pkg-config --variable=libdir assay)
    [[ $("$assay" --version) == "assay $(pkg-config --modversion assay)" ]] || fail "the versions differ"
    check_exports "$libdir"
}

# shellcheck disable=SC2046 # pkg-config prints several words
try_pkg_config() {
    cc "$examples/library/gf2.c" -o shared $(pkg-config --cflags --libs assay)
    LD_LIBRARY_PATH=$libdir ./shared
    cc "$examples/library/gf2.c" -o static -l:libassay.a -Wl,--as-needed $(pkg-config --static --cflags --libs assay)
    ./static
    local header
    for header in "$prefix"/include/assay/*.h; do
        cc -std=c11 -pedantic-errors -fsyntax-only $(pkg-config --cflags assay) -include "$header" -x c - <<<'int x;'
        c++ -std=c++11 -pedantic-errors -fsyntax-only $(pkg-config --cflags assay) -include "$header" -x c++ /dev/null
    done
}

# Usage: try_plugin FILE PROBLEM VARIANT SIZES
try_plugin() {
    "$assay" verify "$2" "variant=$3" --plugin "plugins/$1"
    "$assay" sweep "$2" "variant=$3" "n=$4" --plugin "plugins/$1" --samples 3 --out "$3"
    "$assay" report "$3" | grep -F "$3"
    compgen -G "$3/figures/$2*.png" || fail "there is no figure of $3"
}

try_plugins() {
    build_project "$examples/plugins" plugins -DCMAKE_PREFIX_PATH="$prefix" -DCMAKE_BUILD_TYPE=Release \
        -DCMAKE_CUDA_COMPILER="${nvcc:-NOTFOUND}"
    try_plugin row_xor.so gf2-mul row-xor 64,128
    try_plugin sum.so sum in-doubles 1000,2000
    if [[ $nvcc ]]; then
        "$assay" list gf256-mul --plugin plugins/shift_add.so | grep -E 'shift-add +plugin +cuda'
    fi
}

# The archive holds the same files, and its program finds its suites, scripts and data.
try_archive() {
    cpack --config "$build/CPackConfig.cmake" -B packed
    local unpacked="$scratch/someone's folder"
    mkdir "$unpacked"
    tar -C "$unpacked" --strip-components=1 -xf packed/assay-*.tar.gz
    diff <(cd "$prefix" && find . | sort) <(cd "$unpacked" && find . | sort)
    "$unpacked/share/assay/slurm-sweep.sh" --help
    ln -s "$unpacked/bin/assay" link
    ./link sweep quick n=8,16 variant=cpu --samples 1 --out quick
    ./link report quick
    ./link selftest scale
    [[ $(./link run rank "$unpacked/share/assay/data/hamming.txt") == 3 ]] || fail "wrong rank"
}

install_and_move
try_library_examples "$examples/library" -DCMAKE_PREFIX_PATH="$prefix"
try_pkg_config
try_plugins
try_archive
