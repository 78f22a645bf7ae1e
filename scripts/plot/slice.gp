# Chooses rows that differ only in size, variant, threads and folder, so that a curve may join them.
# The KEY=VALUE strings in Wish narrow the choice.
# Needs measured(row), its name in measure, and mixes_families, which lets the family differ too.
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
if (mixes_families) {
    Keys[key_count - 3] = 0
}

# An axis with the same value as the size is taken to follow it, as in m=n.
follows(row, c) = c > size && c < family && text(row, c) eq text(row, size)
setting(row, c) = text(0, c) . "=" . (follows(row, c) ? text(0, size) : text(row, c))
has(row, wish) = (named = column_of(wish[1:strstrt(wish, "=") - 1]), named > 0 && \
    (wish eq setting(row, named) || wish eq text(0, named) . "=" . text(row, named)))
wanted(row) = measured(row) && number(row, size) > 0 && \
    (sum [w = 1:wishes] !has(row, Wish[w])) == 0

# Each distinct list of settings has a first row, and the sizes at which it occurs.
array Chosen[rows + 1]
array Settings[rows + 1]
array First[rows + 1]
array Sizes[rows + 1]
lists = 0
do for [row = 1:rows] {
    Chosen[row] = wanted(row)
    if (!Chosen[row]) {
        continue
    }
    list = ""
    do for [k = 1:key_count] {
        if (text(row, Keys[k]) ne "") {
            list = list . (list eq "" ? "" : ", ") . setting(row, Keys[k])
        }
    }
    found = int(sum [i = 1:lists] (Settings[i] eq list ? i : 0))
    if (!found) {
        found = lists = lists + 1
        Settings[found] = list
        First[found] = row
        Sizes[found] = " "
    }
    if (!strstrt(Sizes[found], " " . text(row, size) . " ")) {
        Sizes[found] = Sizes[found] . text(row, size) . " "
    }
}
if (lists == 0) {
    print input . ": no row with " . measure . (wishes > 0 ? " has these settings" : "")
    exit status 2
}

# The model has the most sizes, and then the fewest axes that follow the size, so that batch=64 is
# not read as batch=n at n=64.
merit(i) = words(Sizes[i]) * key_count - (sum [k = 1:key_count] follows(First[i], Keys[k]))
best = 1
do for [i = 2:lists] {
    best = merit(i) > merit(best) ? i : best
}
model = First[best]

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
settings = column_of("settings") ? text(model, column_of("settings")) : Settings[best]
if (left_out > 0) {
    print sprintf("drawing %s; other rows left out: %d (choose with KEY=VALUE)", settings, left_out)
}
