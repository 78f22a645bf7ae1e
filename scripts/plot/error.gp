# Error against size, with the bounds, in a panel for each family.
#
#     gnuplot -c error.gp DIR/PROBLEM.csv OUT [KEY=VALUE...]
#
# draws OUT.pdf, OUT.svg and OUT.png. Text from the CSV and the arguments is only ever held in
# strings: it must never reach eval, a macro or system().

if (ARGC < 2) {
    print "usage: gnuplot -c error.gp DIR/PROBLEM.csv OUT [KEY=VALUE...]"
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
scripts = plain_path(ARG0[1:strlen(ARG0) - strlen("error.gp")])

load scripts . "read.gp"
load scripts . "style.gp"

error = column_of("error")
bound = column_of("bound")
unit = column_of("error_unit")

measure = "an error"
measured(row) = text(row, error) ne ""
mixes_families = 1
load scripts . "slice.gp"

y_label = "error" . (text(model, unit) eq "" ? "" : " (" . text(model, unit) . ")")
drawable(row) = 1
threads = 0

load scripts . "curves.gp"
load scripts . "worst.gp"
load scripts . "bounds.gp"
load scripts . "panels.gp"
