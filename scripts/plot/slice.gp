# Chooses rows that differ only in size, variant, threads and folder, so that a curve may join them.
# The KEY=VALUE strings in Wish narrow the choice.
# Defines size, model, Chosen[row], title and settings.

size = column_of("cache") + 1
family = column_of("family")
status = column_of("status")
if (size == 1 || family <= size || status == 0) {
    print input . ": not a results CSV; it needs the columns cache, an axis, family and status"
    exit status 2
}

key_count = family - size + 3
array Keys[key_count]
do for [k = 1:key_count - 4] {
    Keys[k] = size + k
}
do for [k = 1:4] {
    Keys[key_count - 4 + k] = column_of(word("family input seed cache", k))
}

# An axis with the same value as the size is taken to follow it, as in m=n.
follows(row, c) = c > size && c < family && text(row, c) eq text(row, size)
setting(row, c) = text(0, c) . "=" . (follows(row, c) ? text(0, size) : text(row, c))
has(row, wish) = (named = column_of(wish[1:strstrt(wish, "=") - 1]), named > 0 && \
    (wish eq setting(row, named) || wish eq text(0, named) . "=" . text(row, named)))
wanted(row) = text(row, status) eq "pass" && number(row, size) > 0 && \
    number(row, column_of("median_s")) > 0 && (sum [w = 1:wishes] !has(row, Wish[w])) == 0

# The model has the fewest such axes, so that batch=64 is not read as batch=n at n=64.
array Chosen[rows + 1]
model = 0
fewest = key_count + 1
do for [row = 1:rows] {
    Chosen[row] = wanted(row)
    following = sum [k = 1:key_count] follows(row, Keys[k])
    if (Chosen[row] && following < fewest) {
        model = row
        fewest = following
    }
}
if (model == 0) {
    print input . ": no row with a time" . (wishes > 0 ? " has these settings" : "")
    exit status 2
}

agrees(row, c) = follows(model, c) ? follows(row, c) : text(row, c) eq text(model, c)
left_out = 0
do for [row = 1:rows] {
    if (Chosen[row] && (sum [k = 1:key_count] !agrees(row, Keys[k])) > 0) {
        Chosen[row] = 0
        left_out = left_out + 1
    }
}

# assay report passes its own title and settings as columns.
title = text(model, column_of(column_of("title") ? "title" : "problem"))
settings = text(model, column_of("settings"))
if (!column_of("settings")) {
    do for [k = 1:key_count] {
        if (text(model, Keys[k]) ne "") {
            settings = settings . (settings eq "" ? "" : ", ") . setting(model, Keys[k])
        }
    }
}
if (left_out > 0) {
    print sprintf("drawing %s; other rows left out: %d (choose with KEY=VALUE)", settings, left_out)
}
