# shellcheck shell=bash
# What the tests of the package share. They run in a scratch folder.

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/../.." && pwd)
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch" || exit

fail() {
    echo "$*" >&2
    exit 1
}

# Usage: build_project SOURCE BUILD [CMAKE-OPTION...]
build_project() {
    cmake -S "$1" -B "$2" "${@:3}"
    cmake --build "$2" --parallel 2
}

# Builds and runs the library's examples, with the shared library and then with the static one.
# Usage: try_library_examples SOURCE [CMAKE-OPTION...]
try_library_examples() {
    local library
    for library in assay::assay assay::static; do
        build_project "$1" library "${@:2}" -DASSAY_LIBRARY=$library
        ctest --test-dir library --output-on-failure --no-tests=error
    done
    [[ $(ldd library/gf2) != *libassay* ]] || fail "assay::static links the shared library"
}

# Each library in the folder must export what the public headers declare, and nothing else.
check_exports() {
    sed -n 's/^ASSAY_API [^(]*\(assay_[a-z0-9_]*\)(.*/\1/p' "$root"/impl/include/assay/*.h | sort >declared
    nm --defined-only --dynamic "$1/libassay.so" | awk '{ print $3 }' | sort | diff declared -
    nm --defined-only --extern-only "$1/libassay.a" | awk '$3 { print $3 }' | sort | diff declared -
}
