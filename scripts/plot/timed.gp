# Chooses the rows for a figure of times, and sets the defaults for draw.gp.

median = column_of("median_s")
ci_low = column_of("ci_low_s")
ci_high = column_of("ci_high_s")
fraction = column_of("ceiling_fraction")
device = column_of("device")
threads = column_of("threads")

measure = "a time"
measured(row) = text(row, status) eq "pass" && number(row, median) > 0
mixes_families = 0
load scripts . "slice.gp"
load scripts . "curves.gp"

on_cpu(row) = text(row, device) eq "cpu"
time_at(row, c) = number(row, number(row, c) > 0 ? c : median)

layers = 1
remark(row, layer) = ""
y_scale = "decades"
has_ceilings = 0
