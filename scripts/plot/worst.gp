# Tabulates the chosen rows by curve and place. A place is a family's panel and a size.
# Defines Panel[panels], Size[sizes] in rising order, and Worst, Bound and Failed by cell().

array Panel[rows]
array Seen[rows]
panels = 0
sizes = 0
panel_of(row) = int(sum [p = 1:panels] (same(row, Panel[p], family) ? p : 0))
do for [row = 1:rows] {
    if (!Chosen[row]) {
        continue
    }
    if (!panel_of(row)) {
        panels = panels + 1
        Panel[panels] = row
    }
    at = x(row)
    if ((sum [s = 1:sizes] (Seen[s] == at)) == 0) {
        sizes = sizes + 1
        Seen[sizes] = at
    }
}
if (sizes < 2) {
    print input . ": there is only one size with " . settings
    exit status 2
}

rank(at) = int(sum [other = 1:sizes] (Seen[other] <= at))
array Size[sizes]
do for [s = 1:sizes] {
    Size[rank(Seen[s])] = Seen[s]
}

# Errors and bounds are never negative, which leaves a value for a cell without one.
NONE = -1
NOT_FINITE = 1.7e308
places = panels * sizes
place(panel, s) = (panel - 1) * sizes + s
cell(series, at) = (series - 1) * places + at
array Worst[curves * places]
array Bound[curves * places]
array Failed[curves * places]
do for [c = 1:curves * places] {
    Worst[c] = NONE
    Bound[c] = NONE
    Failed[c] = 0
}

# Every spelling of nan and inf has an n.
is_finite(row, c) = !strstrt(text(row, c), "n") && !strstrt(text(row, c), "N")
do for [row = 1:rows] {
    if (!Chosen[row]) {
        continue
    }
    c = cell(CurveOfRow[row], place(panel_of(row), rank(x(row))))
    Worst[c] = larger(Worst[c], is_finite(row, error) ? abs(number(row, error)) : NOT_FINITE)
    Failed[c] = Failed[c] || text(row, status) ne "pass"
    if (is_finite(row, bound) && number(row, bound) > 0) {
        Bound[c] = number(row, bound)
    }
}
