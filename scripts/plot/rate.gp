# Rate against size, with confidence intervals and ceilings.
#
#     gnuplot -c rate.gp DIR/PROBLEM.csv OUT [KEY=VALUE...]
#
# draws OUT.pdf, OUT.svg and OUT.png. Text from the CSV and the arguments is only ever held in
# strings: it must never reach eval, a macro or system().

if (ARGC < 2) {
    print "usage: gnuplot -c rate.gp DIR/PROBLEM.csv OUT [KEY=VALUE...]"
    exit status 2
}

# A loaded script cannot see the arguments.
input = ARG1
output = ARG2
wishes = ARGC - 2
array Wish[wishes + 1]
do for [w = 1:wishes] {
    Wish[w] = value(sprintf("ARG%d", w + 2))
}

# gnuplot runs a file name that starts with < or | as a command.
plain_path(path) = path[1:1] eq "/" ? path : "./" . path
scripts = plain_path(ARG0[1:strlen(ARG0) - strlen("rate.gp")])

load scripts . "read.gp"
load scripts . "style.gp"

rate = column_of("rate")
median = column_of("median_s")
ci_low = column_of("ci_low_s")
ci_high = column_of("ci_high_s")
fraction = column_of("ceiling_fraction")

measure = "a time"
measured(row) = text(row, status) eq "pass" && number(row, median) > 0
mixes_families = 0
load scripts . "slice.gp"

rate_at(row, time) = number(row, time) > 0 && number(row, median) > 0 \
    ? number(row, rate) * number(row, median) / number(row, time) : number(row, rate)

y(row) = number(row, rate)
y_low(row) = rate_at(row, ci_high)
y_high(row) = rate_at(row, ci_low)
ceiling_share(row) = number(row, fraction)
y_label = "rate (" . text(model, column_of("rate_unit")) . ")"
drawable(row) = y(row) > 0
threads = column_of("threads")

load scripts . "curves.gp"
load scripts . "ceilings.gp"
load scripts . "draw.gp"
