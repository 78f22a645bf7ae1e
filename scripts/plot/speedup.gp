# Speed-up over the baseline and the best peer, against size. start.gp has the usage.

scripts = (ARG0[1:1] eq "/" ? "" : "./") . ARG0[1:strlen(ARG0) - strlen("speedup.gp")]
array Arguments[9] = [ARG1, ARG2, ARG3, ARG4, ARG5, ARG6, ARG7, ARG8, ARG9]
load scripts . "start.gp"

load scripts . "timed.gp"
role = column_of("role")
layers = 2

array Case[rows]
do for [row = 1:rows] {
    Case[row] = text(row, folder) . "," . text(row, size)
    do for [k = 1:key_count] {
        Case[row] = Case[row] . "," . text(row, Keys[k])
    }
}

# A row's rival is the fastest of its role on the same case. A CPU row meets only CPU rows with no
# more threads, as in the tables of assay report.
is_fair(row, other) = !on_cpu(row) || \
    (on_cpu(other) && number(other, threads) <= number(row, threads))
array Rival[2 * rows]
rival(row, layer) = Rival[2 * row - 2 + layer]
do for [row = 1:rows] {
    Rival[2 * row - 1] = Rival[2 * row] = 0
    contends = Chosen[row] && (text(row, role) eq "tuned" || text(row, role) eq "plugin")
    do for [other = 1:(contends ? rows : 0)] {
        if (Case[other] eq Case[row] && measured(other) && is_fair(row, other)) {
            layer = text(other, role) eq "baseline" ? 1 : text(other, role) eq "peer" ? 2 : 0
            if (layer && (!rival(row, layer) || \
                    number(other, median) < number(rival(row, layer), median))) {
                Rival[2 * row - 2 + layer] = other
            }
        }
    }
}

# Each end of a row's interval meets the opposite end of its rival's.
opposite(row, seconds) = seconds < number(row, median) ? ci_high \
    : seconds > number(row, median) ? ci_low : median
y(row, layer, seconds) = rival(row, layer) \
    ? time_at(rival(row, layer), opposite(row, seconds)) / seconds : 0
remark(row, layer) = "over " . with_threads(text(rival(row, layer), variant), rival(row, layer))
y_label = "speed-up"
y_scale = "ratio"
load scripts . "draw.gp"
