# Writes a block of $ceilings for each folder, device and thread count: y at the time that a row
# would take at its ceiling. Needs x_margin, which turns a lone point into a dash.
# Moves bottom and top so that the highest point of each ceiling lies between them.
# Defines ceilings, Ceiling[ceilings], ceiling_label(i) and ceiling_dashes(i).

is_bounded(row) = has_ceilings && Chosen[row] && number(row, fraction) > 0
array Ceiling[rows]
ceilings = 0
do for [row = 1:rows] {
    if (is_bounded(row) && (sum [i = 1:ceilings] alike(row, Ceiling[i], device)) == 0) {
        ceilings = ceilings + 1
        Ceiling[ceilings] = row
    }
}

meets(row, i) = is_bounded(row) && alike(row, Ceiling[i], device)
set print $ceilings
do for [i = 1:ceilings] {
    highest = 0
    is_lone = (sum [row = 1:rows] (meets(row, i) && x(row) != x(Ceiling[i]))) == 0
    do for [row = Ceiling[i]:rows] {
        if (meets(row, i)) {
            limit = y(row, 1, number(row, median) * number(row, fraction))
            highest = larger(highest, limit)
            print x(row) / (is_lone ? x_margin : 1), limit
            print x(row) * (is_lone ? x_margin : 1), limit
        }
    }
    print ""
    print ""
    bottom = smaller(bottom, highest)
    top = larger(top, highest)
}

# plot runs a loop once even if it is empty, so it needs a first ceiling, which it does not draw.
if (ceilings == 0) {
    Ceiling[1] = model
    print size_min, NaN
}
unset print

ceiling_label(i) = label_of(on_cpu(Ceiling[i]) ? "CPU ceiling" : "GPU ceiling", Ceiling[i])
ceiling_dashes(i) = dashes(Ceiling[i], sum [j = 1:i - 1] \
    (same(Ceiling[i], Ceiling[j], folder) && same(Ceiling[i], Ceiling[j], device)))
