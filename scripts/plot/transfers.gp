# Time on the GPU without and with transfers, beside the CPU's. start.gp has the usage.

scripts = (ARG0[1:1] eq "/" ? "" : "./") . ARG0[1:strlen(ARG0) - strlen("transfers.gp")]
array Arguments[9] = [ARG1, ARG2, ARG3, ARG4, ARG5, ARG6, ARG7, ARG8, ARG9]
load scripts . "start.gp"

load scripts . "timed.gp"
total = column_of("total_s")
layers = 2
y(row, layer, seconds) = on_cpu(row) ? (layer == 1 && text(row, variant) eq "cpu" ? seconds : 0) \
    : layer == 1 ? seconds \
    : number(row, total) > number(row, median) ? seconds + number(row, total) - number(row, median) : 0
remark(row, layer) = layer == 2 ? "with transfers" : ""
y_label = "time (s)"
load scripts . "draw.gp"
