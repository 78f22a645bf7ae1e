# Draws the curves and ceilings on logarithmic axes into output.pdf, output.svg and output.png.
# Needs y(row), y_low(row), y_high(row) and y_label.

# One block a curve: size, value, low, high.
set datafile separator whitespace
set print $points
do for [i = 1:curves] {
    do for [row = Curve[i]:rows] {
        if (CurveOfRow[row] == i) {
            print number(row, size), y(row), y_low(row), y_high(row)
        }
    }
    print ""
    print ""
}
unset print

stats $points using 1 name "size" nooutput
stats $points using 3 name "low" nooutput
stats $points using 4 name "high" nooutput
top = high_max
bottom = low_min
do for [i = 1:ceilings] {
    top = larger(top, ceiling_height(i))
    bottom = smaller(bottom, ceiling_height(i))
}
y_min = 10.0**floor(log10(bottom / 1.2))

# With one size there are no lines to show dashes, so the points stand side by side on stems.
one_size = size_min == size_max
place(i, x) = one_size ? x * exp((i - 0.5) / curves - 0.5) : x
MOST_TICKS = 12
load scripts . "sizes.gp"
set logscale y
set yrange [y_min:10.0**ceil(log10(top * 1.2))]
set ytics 10 format "10^{%T}" nomirror
set mytics 10

load scripts . "page.gp"
do for [i = 1:ceilings] {
    entry = larger(entry, entry_width(ceiling_label(Ceiling[i])))
}
AXES_HEIGHT = 3.3
width = larger(width, entry + 0.4)
key_rows = rows_for(curves + ceilings)
below = 0.65 + LINE * key_rows
height = above + AXES_HEIGHT + below

set margins screen 0.75 / width, screen 1 - 0.25 / width, \
    screen below / height, screen 1 - above / height
load scripts . "captions.gp"
set xlabel "size " . text(0, size) offset 0, 0.3 font ",9" noenhanced
set ylabel y_label font ",9" noenhanced
if (!one_size) {
    set grid xtics
}
set key at screen 0.5, screen (below - 0.55) / height center top vertical maxrows key_rows \
    Left reverse samplen 4 noenhanced

# plot runs a loop once even if it is empty, so it needs a first ceiling, which it does not draw.
if (ceilings == 0) {
    Ceiling[1] = Curve[1]
}

do for [extension in "pdf svg png"] {
    load scripts . "terminal.gp"
    # The intervals are vectors because yerrorbars blanks a disc around each point.
    plot for [i = 1:larger(ceilings, 1)] (ceilings ? ceiling_height(i) : NaN) with lines \
            linecolor rgb ceiling_colour(text(Ceiling[i], device)) dashtype ceiling_dashes(i) \
            linewidth 2 title (ceilings ? ceiling_label(Ceiling[i]) : ""), \
        for [i = 1:curves] $points index i - 1 using (place(i, $1)):(one_size ? $2 : NaN) \
            with impulses linecolor rgb curve_colour(i) dashtype curve_dashes(i) notitle, \
        for [i = 1:curves] $points index i - 1 using (place(i, $1)):3:(0):($4 - $3) \
            with vectors heads size screen 0.004, 90 fixed linecolor rgb curve_colour(i) \
            linewidth 0.7 notitle, \
        for [i = 1:curves] $points index i - 1 using (place(i, $1)):2 smooth unique \
            with linespoints linecolor rgb curve_colour(i) dashtype curve_dashes(i) \
            pointtype curve_marker(i) pointsize marker_scale * marker_size(curve_marker(i)) \
            title curve_label(Curve[i])
    unset output
}
