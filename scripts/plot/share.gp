# Share of the device's ceiling against size. start.gp has the usage.

scripts = (ARG0[1:1] eq "/" ? "" : "./") . ARG0[1:strlen(ARG0) - strlen("share.gp")]
array Arguments[9] = [ARG1, ARG2, ARG3, ARG4, ARG5, ARG6, ARG7, ARG8, ARG9]
load scripts . "start.gp"

load scripts . "timed.gp"
y(row, layer, seconds) = 100 * number(row, fraction) * number(row, median) / seconds
y_label = "share of " . ceiling_name . " (%)"
y_scale = "percent"
load scripts . "draw.gp"
