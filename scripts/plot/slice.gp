# Chooses rows that differ only in size, variant, threads and folder, so that a curve may join them.
# The size is the axis named by against, or else the first. The words in Wish narrow the choice.
# Needs measured(row), its name in measure, and mixes_families, which lets the family differ too.
# Defines size, Keys[key_count], model, Chosen[row], title and settings, and loads labels.gp.

first_axis = column_of("cache") + 1
family = column_of("family")
status = column_of("status")
if (first_axis == 1 || family <= first_axis || status == 0) {
    print input . ": not a results CSV; it needs the columns cache, an axis, family and status"
    exit status 2
}
size = against eq "" ? first_axis : column_of(against)
if (size < first_axis || size >= family) {
    print input . ": there is no axis named " . against
    exit status 2
}

key_count = family - first_axis + 3
array Keys[key_count]
do for [k = 1:key_count - 4] {
    Keys[k] = first_axis + k - (first_axis + k <= size)
}
do for [k = 1:4] {
    Keys[key_count - 4 + k] = column_of(word("family input seed cache", k))
}
if (mixes_families) {
    Keys[key_count - 3] = 0
}

# assay report passes one slice, with its title and settings as columns.
is_sliced = column_of("settings") > 0

# A later axis with the same value as the size is taken to follow it, as in m=n.
follows(row, c) = c > size && c < family && text(row, c) eq text(row, size)
value_in(row, c) = follows(row, c) ? text(0, size) : text(row, c)
array Wished[7]
do for [w = 1:wishes] {
    Wished[w] = column_of(key_of(Wish[w]))
}
allows(w, value) = strstrt("," . value_of(Wish[w]) . ",", "," . value . ",") > 0
has(row, w) = Wished[w] > 0 && \
    (allows(w, text(row, Wished[w])) || allows(w, value_in(row, Wished[w])))
wanted(row) = measured(row) && number(row, size) > 0 && (sum [w = 1:wishes] !has(row, w)) == 0

# Each distinct list of settings has a first row, and the sizes at which it occurs.
array Chosen[rows + 1]
array Settings[rows + 1]
array First[rows + 1]
array Sizes[rows + 1]
lists = 0
do for [row = 1:rows] {
    Chosen[row] = wanted(row)
    if (!Chosen[row] || (is_sliced && lists > 0)) {
        continue
    }
    list = ""
    do for [k = 1:key_count] {
        if (text(row, Keys[k]) ne "") {
            list = list . (list eq "" ? "" : ", ") . text(0, Keys[k]) . "=" . value_in(row, Keys[k])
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
do for [row = 1:(is_sliced ? 0 : rows)] {
    if (Chosen[row] && (sum [k = 1:key_count] !agrees(row, Keys[k])) > 0) {
        Chosen[row] = 0
        left_out = left_out + 1
    }
}

title = text(model, column_of(is_sliced ? "title" : "problem"))
settings = is_sliced ? text(model, column_of("settings")) : Settings[best]
if (left_out > 0) {
    print sprintf("drawing %s; other rows left out: %d (choose with KEY=VALUE)", settings, left_out)
}
load scripts . "labels.gp"
