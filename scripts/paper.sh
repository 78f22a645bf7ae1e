#!/usr/bin/env bash
# Builds the report and the paper from folders of results, which it leaves as they are. It needs no
# GPU. The paper takes each problem from the first folder that has it, and is build/paper/paper.pdf.
#
# Usage: scripts/paper.sh [RESULTS...]     (default: results/h100)
set -euo pipefail
# shellcheck source=scripts/common.sh
source "$(dirname "$0")/common.sh"

shopt -s nullglob
(($#)) || set -- "$root/results/h100"
out=$build/paper
folders=()
for given; do
    folder=$(realpath -m -- "$given")
    if [[ ! -f $folder/manifest.json ]]; then
        echo "$given has no manifest.json from assay sweep; usage: scripts/paper.sh [RESULTS...]" >&2
        exit 2
    fi
    if [[ $folder/ == "$out"/* ]]; then
        echo "$folder lies in $out, which is replaced; move it first" >&2
        exit 2
    fi
    folders+=("$folder")
done

# A build that is already there keeps its options. A new one leaves out CUDA, in a folder of its own.
build_program() {
    program_build=$build
    if [[ ! -f $build/CMakeCache.txt ]]; then
        program_build=$build/without-cuda
        cmake -S "$root" -B "$program_build" -G Ninja -DASSAY_CUDA=OFF
    fi
    cmake --build "$program_build" --parallel "$(nproc)" --target program
}

# report_on_copy FOLDER COPY [ARGUMENT...]: assay report writes into its first folder, so it gets a copy.
report_on_copy() {
    mkdir -p "$2"
    cp "$1"/*.csv "$1/manifest.json" "$2"
    "$program_build/bin/assay" report "${@:2}" >/dev/null 2>report.log || { cat report.log >&2 && exit 2; }
}

write_report() {
    local copy=results/${folders[0]##*/}
    report_on_copy "${folders[0]}" "$copy" "${folders[@]:1}"
    mv "$copy/figures" .
}

# A claim that the rows do not support stops the build. What they lack, the paper says is not measured.
run_figures() {
    "$program_build/bin/assay" figures --skip-missing --out panels -- "$root/paper/figures.txt" "${folders[@]}"
}

# The paper leaves out the parts of scripts/measure.sh that the first folder lacks.
run_parts() {
    local part
    for part in shapes applications; do
        [[ ! -f ${folders[0]}/$part/manifest.json ]] || report_on_copy "${folders[0]}/$part" "$part" --brief
    done
    [[ ! -f ${folders[0]}/selftest.txt ]] ||
        awk -f "$root/paper/selftest.awk" "${folders[0]}/selftest.txt" >panels/selftest.tex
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
mkdir -p "$out"
cp "$root"/paper/*.{tex,sty} "$out"
cd "$out"
mkdir panels
run_figures
run_parts
write_report
typeset_paper
echo "The paper is $out/paper.pdf, and the whole report is $out/figures/index.html"
