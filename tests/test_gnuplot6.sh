#!/usr/bin/env bash
# The figures have the same text under gnuplot 6 as under the system's, and pass the same tests.
#
# Usage: GNUPLOT6_ROOT=PREFIX test_gnuplot6.sh PROGRAM
set -euo pipefail
assay=$1
if [[ ! -x ${GNUPLOT6_ROOT:-}/bin/gnuplot || -z ${GNUPLOT6_ROOT:-} ]] || ! command -v gnuplot; then
    echo "skipped: this needs gnuplot, and GNUPLOT6_ROOT set to the prefix of gnuplot 6"
    exit 77
fi
stored=$(realpath "$(dirname "$0")/stored")
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"

# A comma before a digit tries the escapes in gnuplot's strings.
labels() {
    mkdir "$1"
    cp -r "$stored/epyc" "$1/a,4"
    cp -r "$stored/h200" "$1/b"
    "$assay" report "$1/a,4" "$1/b" >/dev/null
    (cd "$1/a,4/figures" && for figure in *.svg; do
        tr -d '\n' <"$figure" | sed 's/<text/\n&/g' | sed -n 's/<\/text>.*//; s/<[^>]*>//g; 2,$p' |
            tr -d ' \t' | sed "s/^/$figure: /; \$a\\"
    done) | grep -v ': $' | sort >"$1.txt"
}

labels system
PATH=$GNUPLOT6_ROOT/bin:$PATH
gnuplot --version | grep '^gnuplot 6'
labels six
grep -q 'a,4' six.txt
diff system.txt six.txt
for name in plot report report_errors report_figures report_summary; do
    "$(dirname "$assay")/test_$name"
done
