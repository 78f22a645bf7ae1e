# Error against size, with the bounds, in a panel for each family. start.gp has the usage.

scripts = (ARG0[1:1] eq "/" ? "" : "./") . ARG0[1:strlen(ARG0) - strlen("error.gp")]
array Arguments[9] = [ARG1, ARG2, ARG3, ARG4, ARG5, ARG6, ARG7, ARG8, ARG9]
load scripts . "start.gp"

error = column_of("error")
bound = column_of("bound")

measure = "an error"
measured(row) = text(row, error) ne "" && text(row, status) ne "skip"
mixes_families = 1
load scripts . "slice.gp"

unit = column_of("error_unit") ? text(model, column_of("error_unit")) : unit
y_label = "error" . (unit eq "" ? "" : " (" . unit . ")")
threads = 0

load scripts . "curves.gp"
load scripts . "worst.gp"
load scripts . "bounds.gp"
load scripts . "panels.gp"
