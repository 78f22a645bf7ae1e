# Merges the curves' bounds into lines. A curve shares a line if they meet at some place and differ
# at none, so a variant that ran at only some sizes needs no line of its own.
# Defines lines, Line by cell(), and line_label(line).

array Line[curves * places]
array Names[curves]
do for [c = 1:curves * places] {
    Line[c] = NONE
}

meets(a, b) = a > 0 && a == b
differs(a, b) = a > 0 && b > 0 && a != b
shares(i, line) = (sum [at = 1:places] meets(Bound[cell(i, at)], Line[cell(line, at)])) > 0 && \
    (sum [at = 1:places] differs(Bound[cell(i, at)], Line[cell(line, at)])) == 0

# A name is listed once a line, however many folders have the variant.
array LineOfCurve[curves]
is_named(i) = (sum [j = 1:i - 1] \
    (LineOfCurve[j] == LineOfCurve[i] && same(Curve[i], Curve[j], variant))) > 0

lines = 0
do for [i = 1:curves] {
    LineOfCurve[i] = 0
    if ((sum [at = 1:places] (Bound[cell(i, at)] > 0)) == 0) {
        continue
    }
    found = 1
    while (found <= lines && !shares(i, found)) {
        found = found + 1
    }
    LineOfCurve[i] = found
    if (!is_named(i)) {
        Names[found] = (found > lines ? "" : Names[found] . ", ") . text(Curve[i], variant)
    }
    lines = larger(lines, found)
    do for [at = 1:places] {
        Line[cell(found, at)] = larger(Line[cell(found, at)], Bound[cell(i, at)])
    }
}

line_label(line) = lines == 1 ? "bound" : "bound for " . Names[line]
