#!/usr/bin/env bash
# Installs what is missing, builds, and runs the tests. Those that need a GPU are skipped without one.
#
# Usage: scripts/test.sh [CMAKE-OPTION...]
set -euo pipefail
# shellcheck source=scripts/common.sh
source "$(dirname "$0")/common.sh"

install_packages python3-numpy python3-pytest
build_all "$@"
# Tests run side by side, so threads that wait must leave their cores to others.
OMP_WAIT_POLICY=passive ctest --test-dir "$build" --output-on-failure --parallel 2
