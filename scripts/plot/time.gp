# Time against size, with the least time that the ceilings allow. start.gp has the usage.

scripts = (ARG0[1:1] eq "/" ? "" : "./") . ARG0[1:strlen(ARG0) - strlen("time.gp")]
array Arguments[9] = [ARG1, ARG2, ARG3, ARG4, ARG5, ARG6, ARG7, ARG8, ARG9]
load scripts . "start.gp"

load scripts . "timed.gp"
y(row, layer, seconds) = seconds
y_label = "time (s)"
has_ceilings = 1
load scripts . "draw.gp"
