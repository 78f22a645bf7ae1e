# What an axis and a ceiling mean, where the CSV does not say.
# Defines x(row), x_label and ceiling_name.

problem = text(model, column_of("problem"))
axis = text(0, size)

x(row) = number(row, size)
x_label = axis eq "batch" ? "batch size" \
    : axis eq "cond" ? "condition number" \
    : strlen(axis) == 1 ? "size " . axis : axis

# A cell of Lyra2's matrix is 96 bytes.
if (problem eq "lyra2" && (axis eq "rows" || axis eq "cols")) {
    x(row) = 96 * number(row, column_of("rows")) * number(row, column_of("cols")) / 1024
    x_label = "memory per hash (KiB)"
}

ceiling_name = problem eq "det" ? "memory bandwidth" : "the ceiling"
