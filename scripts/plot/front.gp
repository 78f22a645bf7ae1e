# What the script of each kind does.
#
#     gnuplot -c KIND.gp DIR/PROBLEM.csv OUT [KEY=VALUES...]
#
# has the assay program write the commands of one figure, which draw it into OUT.pdf, OUT.svg and OUT.png.
# A loaded script cannot see the arguments, so this one needs them in Arguments.

output = Arguments[2]
if (output eq "") {
    print "usage: gnuplot -c KIND.gp DIR/PROBLEM.csv OUT [KEY=VALUES...]"
    exit status 2
}

# Text reaches the shell only in single quotes. With a byte a character, no quote in it is missed.
set encoding iso_8859_1
escaped(s) = strstrt(s, "'") ? s[1:strstrt(s, "'")] . "\\''" . escaped(s[strstrt(s, "'") + 1:*]) : s
quoted(s) = "'" . escaped(s) . "'"
arguments = quoted(Arguments[1])
do for [a = 2:9] {
    arguments = arguments . (Arguments[a] eq "" ? "" : " " . quoted(Arguments[a]))
}

# What the shell prints is run by gnuplot, which is how a failure ends this script.
shell = "< here=" . quoted(scripts) . " out=" . quoted(output) . '; \
    give_up() { echo "$1" >&2; echo exit status 3; exit; }; '
load shell . 'build=${ASSAY_BUILD:-$here../../build}; \
    for assay in "$ASSAY" "$build/bin/assay" "$build/without-cuda/bin/assay" \
        "$here../../../bin/assay" "$(command -v assay)"; do [ -f "$assay" ] && break; done || \
        give_up "these scripts need the assay program: build it, or name it in ASSAY"; \
    "$assay" report --commands ' . kind . " -- " . arguments . ' || echo exit status $?'

# gnuplot succeeds even if its writes fail.
load shell . 'for end in pdf:%%EOF svg:/svg png:IEND; do file=$out.${end%:*}; \
    tail -c 16 -- "$file" | grep -qa "${end#*:}" || give_up "$file was cut short"; done'
