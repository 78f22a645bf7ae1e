#!/usr/bin/env bash
# Makes a wheel that holds the Python package, the program and their shared libraries.
#
# Usage: scripts/wheel.sh [FOLDER]     (default: dist/)
#
# glibc and NVIDIA's driver come from the user's machine, so its glibc must be as new as this one's.
set -euo pipefail
# shellcheck source=scripts/common.sh
source "$(dirname "$0")/common.sh"

folder=$(realpath -m -- "${1:-$root/dist}")
build_all >&2
install_python_tools auditwheel patchelf >&2

# The kernels take minutes to compile, so the wheel is packed from the build that is there.
stage=$(mktemp -d)
trap 'rm -rf "$stage"' EXIT
cp -r "$root/python/assay" "$stage/"
for component in program python; do
    cmake --install "$build" --component $component --prefix "$stage/assay" --strip >/dev/null
done
if [[ ! -f $stage/assay/_core.abi3.so ]]; then
    echo "The build in $build found no Python 3.10 or later with its headers." >&2
    exit 3
fi
SKBUILD_WHEEL_CMAKE=false SKBUILD_WHEEL_PLATLIB=true \
    SKBUILD_WHEEL_PACKAGES="$stage/assay;python/_assay_launcher" \
    pip wheel -q --disable-pip-version-check --no-deps --wheel-dir "$stage" "$root" >&2

auditwheel repair --wheel-dir "$stage/repaired" "$stage"/*.whl >&2
install -D -m 644 -t "$folder" "$stage"/repaired/*.whl
echo "$folder/$(basename "$stage"/repaired/*.whl)"
