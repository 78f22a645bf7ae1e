#!/usr/bin/env bash
# Checks the layers, and runs clang-format, clang-tidy, shellcheck, ruff and mypy. The build folder must
# be there already.
set -euo pipefail
# shellcheck source=scripts/common.sh
source "$(dirname "$0")/common.sh"

install_packages git clang-format clang-tidy libomp-dev shellcheck
install_python_tools 'ruff==0.17.*' 'mypy==2.5.*' 'numpy>=2.2,<2.5'
cd "$root"
scripts/layers.sh
git ls-files -z '*.c' '*.h' '*.cu' '*.cuh' ':!tests/stored' ':!results' | xargs -0 clang-format --dry-run --Werror
git ls-files -z '*.sh' .ci/run | xargs -0 shellcheck -x
git ls-files -z '*.py' '*.pyi' | xargs -0 ruff format --quiet --diff
git ls-files -z '*.py' '*.pyi' | xargs -0 ruff check --quiet
mypy --no-error-summary
git ls-files -z '*.c' ':!tests/stored' ':!results' | xargs -0 -n 4 -P "$(nproc)" \
    clang-tidy --quiet --extra-arg=-Wno-unknown-warning-option -p "$build" 2>&1 |
    { grep -v 'warnings\? generated' || true; }
