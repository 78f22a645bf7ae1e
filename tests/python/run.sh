#!/bin/sh
# Runs pytest on the package in a build. ASSAY_PYTHON names another interpreter than the system's.
#
# Usage: run.sh PACKAGES [PYTEST-OPTION...]     (such as build/lib/assay/python)
set -eu
python=${ASSAY_PYTHON:-/usr/bin/python3}
if ! "$python" -c 'import numpy, pytest' 2>/dev/null; then
    echo "skipped: $python needs NumPy and pytest"
    exit 77
fi
PYTHONPATH=$(realpath "$1")
export PYTHONPATH
shift
exec "$python" -B -m pytest -q -p no:cacheprovider "$(dirname "$0")" "$@"
