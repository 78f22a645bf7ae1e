#!/usr/bin/env bash
# Fuzzes the parsers with libFuzzer, ASan and UBSan: fuzz.sh [SECONDS [TARGET...]]
# The corpus grows in the build folder's fuzz/, and an input that breaks a parser is left there.
set -euo pipefail
# shellcheck source=scripts/common.sh
source "$(dirname "$0")/common.sh"

seconds=${1:-60}
targets=("${@:2}")
((${#targets[@]})) || targets=(matrix hex suite)
work=$build/fuzz

# clang compiles the parsers. What they call comes from an ordinary build.
build_targets() {
    install_packages "${packages[@]}" clang libclang-rt-dev libomp-dev
    cmake -S "$root" -B "$work" -G Ninja -DASSAY_CUDA=OFF >/dev/null
    cmake --build "$work" --target harness >/dev/null
    local flags=(-std=c17 -D_GNU_SOURCE -g -O1 "-fsanitize=fuzzer,address,undefined"
        -fno-sanitize-recover=all -I"$root"/{.,harness,harness/include,impl/include})
    mkdir -p "$work/parsers"
    (cd "$work/parsers" && rm -f ./*.o && clang "${flags[@]}" -c "$root"/tests/fuzz/fuzz.c \
        "$root"/harness/{formats,support}/*.c "$root"/harness/plan/{case,expand,file_cache,plan,prototype,row,settings,suite_*}.c)
    for target in "${targets[@]}"; do
        clang "${flags[@]}" "$root/tests/fuzz/fuzz_$target.c" "$work"/parsers/*.o \
            "$work"/lib/lib{harness,assay_impl,reference}.a -Wl,--wrap=memory_total \
            -lflint -lgmp -lopenblas -llapacke -ljansson -lzip -lz -l:libgomp.so.1 -lm -o "$work/fuzz_$target"
    done
}

build_targets

# Each try writes files, which is far faster in memory.
scratch=$(mktemp -d -p /dev/shm)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"
for target in "${targets[@]}"; do
    mkdir -p "$work/corpus/$target"
    "$work/fuzz_$target" -max_total_time="$seconds" -max_len=1500 -timeout=10 -close_fd_mask=2 \
        -dict="$root/tests/fuzz/words.dict" -artifact_prefix="$work/$target-" \
        "$work/corpus/$target" "$root"/{tests/fuzz/seeds,datasets/examples,datasets/suites}
done
