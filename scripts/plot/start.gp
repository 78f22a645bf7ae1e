# What the script of every figure begins with.
#
#     gnuplot -c KIND.gp DIR/PROBLEM.csv OUT [KEY=VALUES...]
#
# draws OUT.pdf, OUT.svg and OUT.png. A key is a column to choose rows by, or an option below.
# Text from the CSV and the arguments is only ever held in strings: it must never reach eval, a
# macro or system().
#
# A loaded script cannot see the arguments, so this one needs them in Arguments.

input = Arguments[1]
output = Arguments[2]
if (output eq "") {
    print "usage: gnuplot -c KIND.gp DIR/PROBLEM.csv OUT [KEY=VALUES...]"
    exit status 2
}

against = ""     # the axis that runs along x, if not the first
unit = ""        # of errors
paper_width = 0  # in inches, for a figure with no heading and a terse legend

key_of(word) = word[1:strstrt(word, "=") - 1]
value_of(word) = word[strstrt(word, "=") + 1:*]
array Wish[7]
wishes = 0
do for [a = 3:9] {
    argument = Arguments[a]
    if (key_of(argument) eq "against") {
        against = value_of(argument)
        continue
    }
    if (key_of(argument) eq "unit") {
        unit = value_of(argument)
        continue
    }
    if (key_of(argument) eq "paper") {
        paper_width = real(value_of(argument))
        continue
    }
    if (argument ne "") {
        wishes = wishes + 1
        Wish[wishes] = argument
    }
}
for_paper = paper_width > 0

# gnuplot runs a file name that starts with < or | as a command.
plain_path(path) = path[1:1] eq "/" ? path : "./" . path

load scripts . "read.gp"
load scripts . "style.gp"
