#!/usr/bin/env bash
# Checks the links of the README and the manual, and runs their commands as a new user would.
#
# Usage: test_manual.sh ASSAY [cpu|gpu [PAGE...]]     (a PAGE is such as docs/start.md)
#
# A page's blocks run in order, in a copy of the checkout's data. What follows a block's opening fence
# says what happens to it:
#
#   sh              runs in the mode cpu, which is the default
#   sh gpu          runs in the mode gpu, so it must not need the results of the plain blocks
#   sh setup        never runs: it installs or builds something, or needs another machine
#   LANGUAGE FILE   is saved as FILE, as in "python kernel.py"
set -euo pipefail
assay=$(realpath "$1")
mode=${2:-cpu}
cd "$(dirname "$0")/.."
pages=("${@:3}")
((${#pages[@]})) || pages=(README.md docs/*.md)
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
status=0

fail() {
    echo "$*"
    status=1
}

skip() {
    echo "skipped the commands, which need $*"
    exit $((status ? status : 77))
}

prose_of() {
    awk '/^```/ { fenced = !fenced; next } !fenced' "$1"
}

# As GitHub makes them from the headings.
anchors_of() {
    prose_of "$1" | sed -nE '/^#+ /{ s/^#+ //; s/[^[:alnum:] _-]//g; s/ /-/g; s/.*/\L&/p }'
}

check_links() {
    local page=$1 link file
    while read -r link; do
        file=$(dirname "$page")/${link%%#*}
        [[ $link != \#* ]] || file=$page
        if [[ ! -e $file ]]; then
            fail "$page: the link $link leads to no file"
        elif [[ $link == *#* ]] && ! grep -qxF -- "${link#*#}" <<<"$(anchors_of "$file")"; then
            fail "$page: the link $link leads to no heading"
        fi
    done < <(prose_of "$page" | grep -oP '\]\(\K(?![a-z]+:)[^)]+')
}

# Prints the page's commands as one script, which also saves the page's files. It is empty if there
# are no commands for this mode.
script_of() {
    awk -v mode="$mode" '
        /^```/ && fenced {
            if (saving) script = script "END_OF_BLOCK\n"
            fenced = running = saving = 0
            next
        }
        /^```/ {
            fenced = 1
            if ($1 != "```sh") {
                saving = NF == 2
                if (saving) script = script "cat >" $2 " <<\\END_OF_BLOCK\n"
            } else if ($0 ~ /^```sh( gpu| setup)?$/) {
                running = (NF == 1 ? "cpu" : $2) == mode
                blocks += running
            } else {
                print FILENAME ":" FNR ": expected sh, sh gpu or sh setup" >"/dev/stderr"
                exit 1
            }
            next
        }
        running || saving { script = script $0 "\n" }
        END { if (blocks) printf "%s", script }' "$1"
}

# Prints the path of the first interpreter that has NumPy.
find_python() {
    local python
    for python in "${ASSAY_PYTHON:-python3}" /usr/bin/python3; do
        "$python" -c 'import numpy, sys; print(sys.executable)' 2>/dev/null && return
    done
    return 1
}

check_requirements() {
    if [[ $mode == gpu ]]; then
        "$assay" verify gf2-mul n=1 variant=cuda --require-gpu >/dev/null || skip "a GPU"
        return
    fi
    # Valgrind, Python and the C program cannot load code that was built with AddressSanitizer.
    [[ $(ldd "$assay") != *libasan* ]] || skip "a build without sanitizers"
    [[ $("$assay" list gf2-mul) == *m4ri* ]] || skip "the peer m4ri"
    [[ -d $(dirname "$assay")/../lib/assay/python ]] || skip "the Python package"
    for tool in cc gnuplot valgrind; do
        command -v "$tool" >/dev/null || skip "$tool"
    done
}

# The pages get this in place of build/. Its program passes over two things that depend on the machine:
# a GPU node may have no gnuplot, and noise can make a comparison of two runs find a slowdown.
make_build() {
    local build=$scratch/build
    mkdir -p "$build/bin"
    ln -s "$(dirname "$assay")"/../{lib,share} "$build"
    ln -s "$(dirname "$assay")/test_differential" "$build/bin"
    printf '#!/bin/bash\nexec %q "$@"\n' "$python" >"$build/bin/python3"
    cat >"$build/bin/assay" <<'WRAPPER'
#!/bin/bash
case $MANUAL_MODE:$1 in
gpu:report | gpu:plot) ;;
*:compare | *:reproduce) "$ASSAY" "$@" || (($? == 1)) ;;
*) exec "$ASSAY" "$@" ;;
esac
WRAPPER
    chmod +x "$build"/bin/{assay,python3}
    export PATH=$build/bin:$PATH ASSAY=$assay MANUAL_MODE=$mode
    export XDG_CACHE_HOME=$scratch/cache PYTHONDONTWRITEBYTECODE=1
    unset ASSAY_BUILD ASSAY_PYTHON
}

run_page() {
    local page=$1 checkout=$scratch/checkout log=$scratch/log start=$SECONDS
    script_of "$page" >"$scratch/script" || status=1
    [[ -s $scratch/script ]] || return 0
    rm -rf "$checkout"
    mkdir "$checkout"
    cp -r --parents datasets examples results scripts docs/figures {impl,harness}/include "$checkout"
    ln -s ../build "$checkout/build"
    if ! (cd "$checkout" && bash -ex ../script) </dev/null >"$log" 2>&1; then
        tail -n 30 "$log"
        fail "$page: this failed: $(grep -a '^+ ' "$log" | tail -n 1 | cut -c 3-)"
    elif [[ $mode:$page == cpu:docs/library.md ]] && ! grep -qx 'rank 2' "$log"; then
        fail "$page: the C program did not print its rank"
    else
        echo "$page: passed in $((SECONDS - start)) s"
    fi
}

for page in "${pages[@]}"; do
    check_links "$page"
done
check_requirements
python=$(find_python) || skip "Python with NumPy"
make_build
for page in "${pages[@]}"; do
    run_page "$page"
done
exit $status
