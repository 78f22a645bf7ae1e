#!/usr/bin/env bash
# The harness keeps to its layers, and the check notices each way not to.
set -euo pipefail
check=$(realpath "$(dirname "$0")/../scripts/layers.sh")
"$check"

scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

# Takes the expected complaint, and then pairs of a file and what it includes.
refuses() {
    local complaint=$1 tree said
    tree=$(mktemp -d -p "$scratch")
    while (($# > 1)); do
        mkdir -p "$tree/$(dirname "$2")"
        echo "#include \"$3\"" >>"$tree/$2"
        shift 2
    done
    if said=$("$check" "$tree" 2>&1) || [[ $said != *"$complaint"* ]]; then
        echo "expected '$complaint', found '$said'"
        exit 1
    fi
}
refuses "engine/ lies above plan/" plan/a.c engine/b.h
refuses "in a circle" plan/a.c plan/b.h plan/b.c plan/a.h
refuses "no problem by name" cli/a.c problems/det/det.h
refuses "not in the list" extras/a.c support/b.h
refuses "start at its layer" plan/a.c ../cli/b.h
