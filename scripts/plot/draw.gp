# Draws a figure of times into output.pdf, output.svg and output.png. It follows timed.gp, and needs
# y(row, layer, seconds) and y_label.

load scripts . "series.gp"
stats $points using 1 name "size" nooutput
stats $points using (smaller($3, $4)) name "low" nooutput
stats $points using (larger($3, $4)) name "high" nooutput
bottom = low_min
top = high_max

load scripts . "page.gp"
LEFT = for_paper ? 0.58 : 0.75
RIGHT = for_paper ? 0.1 : 0.25
AXES_HEIGHT = for_paper ? 1.75 : 3.3
axis_length = width - LEFT - RIGHT
load scripts . "sizes.gp"

load scripts . "ceilings.gp"
load scripts . "scale.gp"

entry = 0
do for [s = 1:series] {
    entry = larger(entry, entry_width(Label[s]))
}
do for [i = 1:ceilings] {
    entry = larger(entry, entry_width(ceiling_label(i)))
}
width = larger(width, entry + 0.1)
key_rows = rows_for(series + ceilings)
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
place(s, at) = one_size ? at * exp((s - 0.5) / series - 0.5) : at
if (!one_size) {
    set grid xtics
}

# Elsewhere a lone point shows its dashes on a short line.
needs_stub(s) = !one_size && Points[s] == 1 && series_dashes(s) != dash_of(0)
colour(s) = Colour[CurveOf[s]]
marker(s) = Marker[CurveOf[s]]

do for [extension in "pdf svg png"] {
    load scripts . "terminal.gp"
    # The intervals are vectors because yerrorbars blanks a disc around each point.
    plot for [i = 1:larger(ceilings, 1)] $ceilings index i - 1 using 1:2 smooth unique with lines \
            linecolor rgb ceiling_colour(on_cpu(Ceiling[i])) linewidth 2 \
            dashtype ceiling_dashes(i) title (ceilings ? ceiling_label(i) : ""), \
        for [s = 1:series] $points index s - 1 using (place(s, $1)):(one_size ? $2 : NaN) \
            with impulses linecolor rgb colour(s) dashtype series_dashes(s) notitle, \
        for [s = 1:series] $points index s - 1 \
            using ($1 / x_margin):(needs_stub(s) ? $2 : NaN):($1 * (x_margin - 1 / x_margin)):(0) \
            with vectors nohead linecolor rgb colour(s) dashtype series_dashes(s) notitle, \
        for [s = 1:series] $points index s - 1 using (place(s, $1)):3:(0):($4 - $3) \
            with vectors heads size screen 0.025 / width, 90 fixed linecolor rgb colour(s) \
            linewidth 0.7 notitle, \
        for [s = 1:series] $points index s - 1 using (place(s, $1)):2 smooth unique \
            with linespoints linecolor rgb colour(s) dashtype series_dashes(s) \
            pointtype marker(s) pointsize marker_size(marker(s)) title Label[s]
    unset output
}
