# Groups the chosen rows into curves, one for each folder, variant and thread count.
# Needs drawable(row), and the column threads, which is 0 to put all thread counts on one curve.

variant = column_of("variant")
folder = column_of("folder")

label_of(name, row) = (text(row, folder) eq "" ? "" : text(row, folder) . ": ") . name . \
    (text(row, threads) eq "" ? "" \
        : ", " . text(row, threads) . (number(row, threads) == 1 ? " thread" : " threads"))
curve_label(row) = label_of(text(row, variant), row)

# Each array holds one row that stands for a folder or a curve.
array Folder[rows]
array Curve[rows]
array CurveOfRow[rows]
folders = 0
curves = 0
same(a, b, c) = text(a, c) eq text(b, c)
alike(a, b, c) = same(a, b, c) && same(a, b, threads) && same(a, b, folder)
folder_of(row) = int(sum [f = 1:folders] (same(row, Folder[f], folder) ? f : 0))

do for [row = 1:rows] {
    CurveOfRow[row] = 0
    Chosen[row] = Chosen[row] && drawable(row)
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
}
if (curves == 0) {
    print input . ": there is nothing to draw"
    exit status 2
}

curve_colour(i) = colour_of(text(Curve[i], variant))
curve_marker(i) = marker_of(text(Curve[i], variant))

# The first series of a look gets its folder's dashes; each twin after it gets further ones.
dashes(row, twins) = dash_of(folder_of(row) - 1 + folders * int(twins))
curve_dashes(i) = dashes(Curve[i], sum [j = 1:i - 1] (same(Curve[i], Curve[j], folder) && \
    curve_colour(i) == curve_colour(j) && curve_marker(i) == curve_marker(j)))
