#!/usr/bin/env bash
# Builds the report and the paper from a folder of results, which it leaves as it is. It needs no GPU.
#
# Usage: scripts/paper.sh [RESULTS]     (default: results/h200; the PDF is build/paper/paper.pdf)
set -euo pipefail
# shellcheck source=scripts/common.sh
source "$(dirname "$0")/common.sh"

results=$(realpath -m -- "${1:-$root/results/h200}")
out=$build/paper
if (($# > 1)) || [[ ! -f $results/manifest.json ]]; then
    echo "usage: scripts/paper.sh [RESULTS], a folder with a manifest.json from assay sweep" >&2
    exit 2
fi
if [[ $results/ == "$out"/* ]]; then
    echo "$results lies in $out, which is replaced; move it first" >&2
    exit 2
fi

# A build that is already there keeps its options. A new one leaves out CUDA, in a folder of its own.
build_program() {
    program_build=$build
    if [[ ! -f $build/CMakeCache.txt ]]; then
        program_build=$build/without-cuda
        cmake -S "$root" -B "$program_build" -G Ninja -DASSAY_CUDA=OFF
    fi
    cmake --build "$program_build" --parallel "$(nproc)" --target program
}

# A script's status 2 says that the folder has no rows for it, which the paper then says too.
draw_panels() {
    local name script problem rest words
    mkdir panels
    while read -r name script problem rest; do
        [[ $name && $name != \#* && -f results/$problem.csv ]] || continue
        read -ra words <<<"$rest"
        gnuplot --default-settings -c "$root/scripts/plot/$script.gp" "results/$problem.csv" \
            "panels/$name" "${words[@]}" </dev/null 2>panels/log || (($? == 2)) ||
            { cat panels/log >&2 && exit 1; }
    done <"$root/paper/figures.txt"
}

# The second pass settles the references.
typeset_paper() {
    for _ in 1 2; do
        pdflatex -interaction=nonstopmode -halt-on-error -no-shell-escape paper.tex >/dev/null ||
            { grep -A8 '^!' paper.log >&2; exit 1; }
    done
}

install_packages "${packages[@]}" texlive-latex-base
build_program

rm -rf "$out"
mkdir -p "$out/results"
cp "$root"/paper/*.{tex,sty} "$out"
cp "$results"/*.csv "$results/manifest.json" "$out/results"
cd "$out"
"$program_build/bin/assay" report results >/dev/null 2>report.log || { cat report.log >&2 && exit 2; }
draw_panels
typeset_paper
echo "The paper is $out/paper.pdf, and the whole report is $out/results/figures/index.html"
