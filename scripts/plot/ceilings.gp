# Finds a ceiling for each folder, device and thread count among the chosen rows.
# Needs y(row) and ceiling_share(row), which is 0 where there is none.

device = column_of("device")
array Ceiling[rows]
ceilings = 0
do for [row = 1:rows] {
    # The row nearest its ceiling gives it with the least rounding.
    if (Chosen[row] && ceiling_share(row) > 0) {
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

ceiling_label(row) = label_of(text(row, device) eq "cpu" ? "CPU ceiling" : "GPU ceiling", row)
ceiling_height(i) = y(Ceiling[i]) / ceiling_share(Ceiling[i])
ceiling_dashes(i) = dashes(Ceiling[i], sum [j = 1:i - 1] \
    (same(Ceiling[i], Ceiling[j], folder) && same(Ceiling[i], Ceiling[j], device)))
