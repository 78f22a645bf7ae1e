# Groups the chosen rows into curves, one for each folder, variant and thread count.
# Needs the column threads, which is 0 to put all thread counts on one curve.

variant = column_of("variant")
folder = column_of("folder")

with_threads(name, row) = name . (text(row, threads) eq "" ? "" \
    : for_paper ? " (" . text(row, threads) . ")" \
    : ", " . text(row, threads) . (number(row, threads) == 1 ? " thread" : " threads"))
label_of(name, row) = (text(row, folder) eq "" ? "" : text(row, folder) . ": ") . \
    with_threads(name, row)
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

array Colour[curves]
array Marker[curves]
do for [i = 1:curves] {
    Colour[i] = colour_of(text(Curve[i], variant))
    Marker[i] = marker_of(text(Curve[i], variant))
}
looks_like(i, j) = same(Curve[i], Curve[j], folder) && Colour[i] == Colour[j] && \
    Marker[i] == Marker[j]

# The first line of a look gets its folder's dashes; each twin after it gets further ones.
dashes(row, twins) = dash_of(folder_of(row) - 1 + folders * int(twins))
