# Draws curves with their intervals, and ceilings, into output.pdf, output.svg and output.png.

load scripts . "page.gp"
stats $points index limits:series - 1 using 1 name "size" nooutput
stats $points index limits:series - 1 using (smaller($3, $4)) name "low" nooutput
stats $points index limits:series - 1 using (larger($3, $4)) name "high" nooutput
stats $points index limits:series - 1 using 6 name "marks" nooutput
doubtful = marks_max > 0
bottom = low_min
top = high_max

# The highest point of each ceiling is in view.
do for [s = 1:limits] {
    stats $points index s - 1 using 2 name "ceiling" nooutput
    bottom = smaller(bottom, ceiling_max)
    top = larger(top, ceiling_max)
}

LEFT = for_paper ? 0.58 : 0.75
RIGHT = for_paper ? 0.1 : 0.25
AXES_HEIGHT = for_paper ? 1.75 : 3.3
axis_length = width - LEFT - RIGHT
load scripts . "sizes.gp"
load scripts . "scale.gp"

entry = 0
do for [s = 1:series] {
    entry = larger(entry, entry_width(Label[s]))
}
width = larger(width, entry + 0.1)
key_rows = rows_for(series + doubtful)
key_top = LINE * key_rows + 0.1
below = key_top + 3.3 * LINE
height = above + AXES_HEIGHT + below

set margins screen LEFT / width, screen 1 - RIGHT / width, \
    screen below / height, screen 1 - above / height
load scripts . "captions.gp"
set label x_label at graph 0.5, screen (key_top + 0.9 * LINE) / height center \
    font AXIS_FONT noenhanced
set label y_label at screen 0.8 * LINE / width, graph 0.5 center rotate by 90 \
    font AXIS_FONT noenhanced
set key at screen 0.5, screen key_top / height center top vertical maxrows key_rows \
    Left reverse samplen SAMPLE_LETTERS noenhanced

# With one size there are no lines to show dashes, so the points stand side by side on stems.
one_size = size_min == size_max
place(s, at) = one_size ? at * exp((s - limits - 0.5) / (series - limits) - 0.5) : at
if (!one_size) {
    set grid xtics
}

# Elsewhere a lone point shows its dashes on a short line.
needs_stub(s) = !one_size && Points[s] == 1 && dashes(s) != dash_of(0)

do for [extension in "pdf svg png"] {
    load scripts . "terminal.gp"
    # The intervals are vectors because yerrorbars blanks a disc around each point.
    # plot runs a loop once even if it is empty, so without ceilings it gets one with no points.
    plot for [s = 1:larger(limits, 1)] $points index s - 1 \
            using ($1 * x_margin**$6):(limits ? $2 : NaN) with lines linecolor rgb Colour[s] \
            linewidth 2 dashtype dashes(s) title (limits ? Label[s] : ""), \
        for [s = limits + 1:series] $points index s - 1 using (place(s, $1)):(one_size ? $2 : NaN) \
            with impulses linecolor rgb Colour[s] dashtype dashes(s) notitle, \
        for [s = limits + 1:series] $points index s - 1 \
            using ($1 / x_margin):(needs_stub(s) ? $2 : NaN):($1 * (x_margin - 1 / x_margin)):(0) \
            with vectors nohead linecolor rgb Colour[s] dashtype dashes(s) notitle, \
        for [s = limits + 1:series] $points index s - 1 using (place(s, $1)):3:(0):($4 - $3) \
            with vectors heads size screen 0.025 / width, 90 fixed linecolor rgb Colour[s] \
            linewidth 0.7 notitle, \
        for [s = limits + 1:series] $points index s - 1 using (place(s, $1)):2 \
            with linespoints linecolor rgb Colour[s] dashtype dashes(s) \
            pointtype Marker[s] pointsize marker_size(Marker[s]) title Label[s], \
        for [s = limits + 1:series] $points index s - 1 using (place(s, $1)):($6 > 0 ? $2 : NaN) \
            with points linecolor rgb FAILURE_COLOUR pointtype 6 pointsize 2 * marker_scale \
            title (doubtful && s == series ? "doubtful" : "")
    unset output
}
