#!/usr/bin/env bash
# Fails if an include in the harness runs upwards through its layers, or in a circle.
#
# Usage: scripts/layers.sh [FOLDER]     (default: harness/)
set -euo pipefail
cd "${1:-$(dirname "$0")/../harness}"

# From the bottom up. A file may include those of its own folder, and of the folders before it.
layers="include support device formats plan engine problems peers selftest results tune report cli"

# A line "FILE INCLUDED" for each include in quotes.
includes=$(grep -r --include='*.[ch]' --include='*.cu' --include='*.cuh' '^ *# *include "' -- * |
    sed -E 's/:[^"]*"([^"]*)".*/ \1/')

awk -v layers="$layers" '
    function refuse(reason) { print $1 " includes " $2 ", but " reason; failed = 1 }
    BEGIN { for (i = split(layers, names); i > 0; i--) rank[names[i]] = i }
    { split($1, from, "/"); split($2, to, "/") }
    !(from[1] in rank) { refuse(from[1] "/ is not in the list of layers"); next }
    to[1] == ".." { refuse("a path must start at its layer") }
    to[1] in rank && rank[to[1]] > rank[from[1]] { refuse(to[1] "/ lies above " from[1] "/") }
    from[1] == "cli" && to[1] == "problems" && to[3] && to[2] != "common" {
        refuse("a command may know no problem by name")
    }
    END { exit failed }' <<<"$includes" >&2

# A source and its header count as one, so that two of them cannot depend on each other either.
if ! sed -E 's/\.(c|h|cu|cuh)\b//g' <<<"$includes" | tsort >/dev/null; then
    echo "Those files include each other in a circle." >&2
    exit 1
fi
