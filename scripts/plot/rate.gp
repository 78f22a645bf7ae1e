# Rate against size, with confidence intervals and ceilings. start.gp has the usage.

scripts = (ARG0[1:1] eq "/" ? "" : "./") . ARG0[1:strlen(ARG0) - strlen("rate.gp")]
array Arguments[9] = [ARG1, ARG2, ARG3, ARG4, ARG5, ARG6, ARG7, ARG8, ARG9]
load scripts . "start.gp"

load scripts . "timed.gp"
rate = column_of("rate")
y(row, layer, seconds) = number(row, rate) * number(row, median) / seconds
y_label = "rate (" . text(model, column_of("rate_unit")) . ")"
has_ceilings = 1
load scripts . "draw.gp"
