# Groups the chosen rows into series: a curve for each folder, variant and thread count, and a
# ceiling for each folder, device and thread count.
# Needs y(row), y_low(row), y_high(row) and ceiling_share(row), which is 0 where there is none.

variant = column_of("variant")
device = column_of("device")
threads = column_of("threads")
folder = column_of("folder")

label_of(name, row) = (text(row, folder) eq "" ? "" : text(row, folder) . ": ") . name . \
    (text(row, threads) eq "" ? "" \
        : ", " . text(row, threads) . (number(row, threads) == 1 ? " thread" : " threads"))
curve_label(row) = label_of(text(row, variant), row)
ceiling_label(row) = label_of(text(row, device) eq "cpu" ? "CPU ceiling" : "GPU ceiling", row)

# Each array holds one row that stands for a folder, a curve or a ceiling.
array Folder[rows]
array Curve[rows]
array Ceiling[rows]
array CurveOfRow[rows]
folders = 0
curves = 0
ceilings = 0
same(a, b, c) = text(a, c) eq text(b, c)
alike(a, b, c) = same(a, b, c) && same(a, b, threads) && same(a, b, folder)
folder_of(row) = int(sum [f = 1:folders] (same(row, Folder[f], folder) ? f : 0))

do for [row = 1:rows] {
    CurveOfRow[row] = 0
    Chosen[row] = Chosen[row] && y(row) > 0
    if (!Chosen[row]) {
        continue
    }
    if (!folder_of(row)) {
        folders = folders + 1
        Folder[folders] = row
    }
    found = int(sum [i = 1:curves] (alike(row, Curve[i], variant) ? i : 0))
    if (!found) {
        found = curves = curves + 1
        Curve[curves] = row
    }
    CurveOfRow[row] = found

    # The row nearest its ceiling gives it with the least rounding.
    if (ceiling_share(row) > 0) {
        found = int(sum [i = 1:ceilings] (alike(row, Ceiling[i], device) ? i : 0))
        if (!found) {
            ceilings = ceilings + 1
            Ceiling[ceilings] = row
        } else {
            best = Ceiling[found]
            Ceiling[found] = ceiling_share(row) > ceiling_share(best) ? row : best
        }
    }
}
if (curves == 0) {
    print input . ": there is nothing to draw"
    exit status 2
}

# One block a curve: size, value, low, high.
set datafile separator whitespace
set print $points
do for [i = 1:curves] {
    do for [row = Curve[i]:rows] {
        if (CurveOfRow[row] == i) {
            print number(row, size), y(row), y_low(row), y_high(row)
        }
    }
    print ""
    print ""
}
unset print

curve_colour(i) = colour_of(text(Curve[i], variant))
curve_marker(i) = marker_of(text(Curve[i], variant))
ceiling_height(i) = y(Ceiling[i]) / ceiling_share(Ceiling[i])

# The first series of a look gets its folder's dashes; each twin after it gets further ones.
dashes(row, twins) = dash_of(folder_of(row) - 1 + folders * int(twins))
curve_dashes(i) = dashes(Curve[i], sum [j = 1:i - 1] (same(Curve[i], Curve[j], folder) && \
    curve_colour(i) == curve_colour(j) && curve_marker(i) == curve_marker(j)))
ceiling_dashes(i) = dashes(Ceiling[i], sum [j = 1:i - 1] \
    (same(Ceiling[i], Ceiling[j], folder) && same(Ceiling[i], Ceiling[j], device)))
