# Speed-ups across all problems: a line for each comparison, with a tick for each size and a marker
# for the headline size.

load scripts . "page.gp"
stats $points using 1 name "speedup" nooutput
least = smaller(speedup_min, 1)
most = larger(speedup_max, 1)
problem_letters = comparison_letters = headline_letters = 0
do for [s = 1:series] {
    problem_letters = larger(problem_letters, strlen(Panel[s]))
    comparison_letters = larger(comparison_letters, strlen(Label[s]))
    headline_letters = larger(headline_letters, strlen(Remark[s]))
}

LEAST_AXIS = 2.2
comparison_x = 0.15 + 0.95 * LETTER * problem_letters
left = comparison_x + 0.9 * LETTER * comparison_letters + 0.15
right = 0.2 + LETTER * headline_letters
width = larger(width, left + LEAST_AXIS + right)
below = 3.3 * LINE
height = above + 1.1 * LINE * series + below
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
set yrange [series + 0.5:0.5]
unset ytics
set label x_label at graph 0.5, screen 0.9 * LINE / height center font AXIS_FONT
set arrow from 1, graph 0 to 1, graph 1 nohead back linecolor rgb RULE_COLOUR linewidth 1.4

do for [s = 1:series] {
    if (s == 1 || Panel[s] ne Panel[s - 1]) {
        set label Panel[s] at screen 0.05 / width, first s noenhanced
        set arrow from screen 0.05 / width, first s - 0.5 \
            to screen 1 - 0.05 / width, first s - 0.5 nohead back \
            linecolor rgb RULE_COLOUR linewidth 0.4
    }
    set label Label[s] at screen comparison_x / width, first s noenhanced
    set label Remark[s] at screen 1 - (right - 0.1) / width, first s noenhanced
}

do for [extension in "pdf svg png"] {
    load scripts . "terminal.gp"
    unset key
    plot $points using 1:($5 - 0.22):(0):(0.44):(Colour[int($5)]) \
            with vectors nohead linecolor rgb variable, \
        for [s = 1:series] $points index s - 1 using 1:($6 > 0 ? s : NaN) with points \
            pointtype Marker[s] pointsize 1.5 * marker_size(Marker[s]) linecolor rgb Colour[s]
    unset output
}
