# Speed-ups across all problems: a line for each comparison, with a tick for each size and a marker
# for the headline size. assay report runs it, on rows that it has compared. start.gp has the usage.

scripts = (ARG0[1:1] eq "/" ? "" : "./") . ARG0[1:strlen(ARG0) - strlen("summary.gp")]
array Arguments[9] = [ARG1, ARG2, ARG3, ARG4, ARG5, ARG6, ARG7, ARG8, ARG9]
load scripts . "start.gp"

field(row, name) = text(row, column_of(name))
speedup(row) = number(row, column_of("speedup"))
is_headline(row) = field(row, "headline") ne ""
starts(row, name) = row == 1 || field(row, name) ne field(row - 1, name)

# page.gp wants a row for each folder's hardware.
array Folder[rows]
array LineOf[rows]
folders = lines = 0
least = most = 1
problem_letters = comparison_letters = headline_letters = 0
do for [row = 1:rows] {
    if ((sum [f = 1:folders] (field(row, "hardware") eq field(Folder[f], "hardware"))) == 0) {
        folders = folders + 1
        Folder[folders] = row
    }
    lines = lines + (starts(row, "problem") || starts(row, "comparison"))
    LineOf[row] = lines
    least = smaller(least, speedup(row))
    most = larger(most, speedup(row))
    problem_letters = larger(problem_letters, strlen(field(row, "problem")))
    comparison_letters = larger(comparison_letters, strlen(field(row, "comparison")))
    headline_letters = larger(headline_letters, strlen(field(row, "headline")))
}
title = "Speed-up over the baseline and the best peer, or else the reference"
settings = "a tick for each measured size, and a marker for the size that is named"
load scripts . "page.gp"

LEAST_AXIS = 2.2
comparison_x = 0.15 + 0.95 * LETTER * problem_letters
left = comparison_x + 0.9 * LETTER * comparison_letters + 0.15
right = 0.2 + LETTER * headline_letters
width = larger(width, left + LEAST_AXIS + right)
below = 3.3 * LINE
height = above + 1.1 * LINE * lines + below
set margins screen left / width, screen 1 - right / width, \
    screen below / height, screen 1 - above / height
load scripts . "captions.gp"

set border 1
set logscale x
set xrange [least / 1.5:most * 1.5]
set xtics () nomirror offset 0, 0.25
do for [decade = floor(log10(least / 1.5)):ceil(log10(most * 1.5))] {
    is_plain = decade >= -2 && (decade <= 0 || most <= 1e4 * least)
    set xtics add ((is_plain ? sprintf("%.10g", 10.0**decade) : sprintf("10^{%d}", decade)) \
        10.0**decade)
}
unset mxtics
set grid xtics noytics
set yrange [lines + 0.5:0.5]
unset ytics
set label "speed-up" at graph 0.5, screen 0.9 * LINE / height center font AXIS_FONT
set arrow from 1, graph 0 to 1, graph 1 nohead back linecolor rgb RULE_COLOUR linewidth 1.4

set datafile separator whitespace
set print $points
do for [row = 1:rows] {
    at = LineOf[row]
    if (starts(row, "problem")) {
        set label field(row, "problem") at screen 0.05 / width, first at noenhanced
        set arrow from screen 0.05 / width, first at - 0.5 \
            to screen 1 - 0.05 / width, first at - 0.5 nohead back \
            linecolor rgb RULE_COLOUR linewidth 0.4
    }
    if (is_headline(row)) {
        set label field(row, "comparison") at screen comparison_x / width, first at noenhanced
        set label field(row, "headline") at screen 1 - (right - 0.1) / width, first at noenhanced
    }
    print speedup(row), at, colour_of(field(row, "variant")), \
        is_headline(row) ? marker_of(field(row, "variant")) : 0
}
unset print

do for [extension in "pdf svg png"] {
    load scripts . "terminal.gp"
    unset key
    plot $points using 1:($2 - 0.22):(0):(0.44):3 with vectors nohead linecolor rgb variable, \
        for [marker = 1:MARKER_COUNT] $points using 1:($4 == marker ? $2 : NaN):3 with points \
            pointtype marker pointsize 1.5 * marker_size(marker) linecolor rgb variable
    unset output
}
