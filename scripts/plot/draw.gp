# Draws the curves and ceilings on logarithmic axes into output.pdf, output.svg and output.png.
# The page grows to hold the captions above the axes and the legend below them.

larger(a, b) = a > b ? a : b
smaller(a, b) = a < b ? a : b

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
span = one_size ? 1.0 : log(size_max / size_min)
x_margin = exp(span * (one_size ? 0.5 : 0.04))
set logscale xy
set xrange [size_min / x_margin:size_max * x_margin]
set yrange [y_min:10.0**ceil(log10(top * 1.2))]
set ytics 10 format "10^{%T}" nomirror
set mytics 10

# Ticks stand at measured sizes, powers of two first, as far as their labels have room.
MOST_TICKS = 12
array Tick[MOST_TICKS + 2]
ticks = 0
has_room(x) = (sum [t = 1:ticks] (abs(log(x / Tick[t])) < span / MOST_TICKS)) == 0
is_power_of_two(x) = (int(x) & (int(x) - 1)) == 0
set xtics () nomirror
unset mxtics
do for [pass = 1:2] {
    do for [row = 1:rows] {
        at = Chosen[row] ? number(row, size) : 0
        if (at > 0 && (pass == 2 || is_power_of_two(at)) && has_room(at)) {
            ticks = ticks + 1
            Tick[ticks] = at
            set xtics add (sprintf("%.10g", at) at)
        }
    }
}

# Lengths are in inches. A letter's width is a generous mean for the small font.
LINE = 0.16
LETTER = 0.066
KEY_SAMPLE = 0.65
AXES_HEIGHT = 3.3
caption(i) = i == 0 ? settings : text(Folder[i], column_of("hardware"))
captions = column_of("hardware") ? folders : 0
entry = 0
do for [i = 1:curves + ceilings] {
    name = i <= curves ? curve_label(Curve[i]) : ceiling_label(Ceiling[i - curves])
    entry = larger(entry, KEY_SAMPLE + LETTER * strlen(name))
}
width = larger(larger(6.5, entry + 0.4), 1.3 * LETTER * strlen(title))
do for [i = 0:captions] {
    width = larger(width, LETTER * strlen(caption(i)) + 0.2)
}
key_rows = ceil(real(curves + ceilings) / floor((width - 0.2) / entry))
above = 0.4 + LINE * (captions + 1)
below = 0.65 + LINE * key_rows
height = above + AXES_HEIGHT + below

set margins screen 0.75 / width, screen 1 - 0.25 / width, \
    screen below / height, screen 1 - above / height
set label title at screen 0.5, screen 1 - 0.17 / height center font ",10" noenhanced
do for [i = 0:captions] {
    set label caption(i) at screen 0.5, screen 1 - (0.38 + LINE * i) / height center noenhanced
}
set xlabel "size " . text(0, size) offset 0, 0.3 font ",9" noenhanced
set ylabel y_label font ",9" noenhanced
set border 3 linewidth 0.8
set tics out scale 0.7, 0.35
set grid ytics linetype 1 linecolor rgb "#E4E4E4" linewidth 0.5
if (!one_size) {
    set grid xtics
}
set key at screen 0.5, screen (below - 0.55) / height center top vertical maxrows key_rows \
    Left reverse samplen 4 noenhanced

# plot runs a loop once even if it is empty, so it needs a first ceiling, which it does not draw.
if (ceilings == 0) {
    Ceiling[1] = Curve[1]
}

FONT = "DejaVu Sans,8"
PNG_DPI = 200
do for [extension in "pdf svg png"] {
    # Each terminal has its own idea of a point, for text, lines and markers.
    if (extension eq "pdf") {
        set terminal pdfcairo size width, height font FONT \
            fontscale 0.75 linewidth 1.8 pointscale 0.75
    }
    if (extension eq "svg") {
        set terminal svg size 72 * width, 72 * height font FONT background "white"
    }
    if (extension eq "png") {
        set terminal pngcairo size PNG_DPI * width, PNG_DPI * height font FONT \
            fontscale PNG_DPI / 96.0 linewidth PNG_DPI / 72.0 pointscale 1.1 * PNG_DPI / 96.0
    }
    marker_scale = extension eq "svg" ? 0.7 : 1
    set key spacing (extension eq "svg" ? 0.92 : 1.1)
    set output plain_path(output) . "." . extension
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
