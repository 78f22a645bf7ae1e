# Draws the errors and bounds into output.pdf, output.svg and output.png. All panels have the same
# axes, and one legend lies below them.

load scripts . "page.gp"
stats $points index limits:series - 1 using 1 name "size" nooutput
stats $points index limits:series - 1 using 6 name "mark" nooutput
failures = mark_max > 0
curves = series - limits
load scripts . "levels.gp"

MOST_ACROSS = for_paper ? 5 : 4
LEFT = 0.8
GUTTER = 0.15
PANEL_HEIGHT = (panels <= MOST_ACROSS ? 2.8 : 1.6) * (for_paper ? 0.6 : 1)
PANEL_HEAD = 0.2
PANEL_FOOT = 0.27
BOUND_WIDTH = 1.6

down = ceil(real(panels) / MOST_ACROSS)
across = ceil(real(panels) / down)
do for [p = 1:panels] {
    width = larger(width, LEFT + across * (GUTTER + LETTER * strlen(Panel[p])))
}
entry = 0
do for [s = limits + 1:series] {
    entry = larger(entry, entry_width(Label[s]))
}
names_width = 0
do for [line = 1:limits] {
    names_width = larger(names_width, entry_width(Label[line]))
}
width = larger(width, larger(entry, names_width) + 0.1)
names_x = 0.5 + (KEY_SAMPLE - names_width / 2) / width
step_x = (width - LEFT) / across
step_y = PANEL_HEAD + PANEL_HEIGHT + PANEL_FOOT
key_rows = rows_for(curves + failures)
below = 0.42 + LINE * (key_rows + limits)
height = above + down * step_y + below

axis_length = step_x - GUTTER
load scripts . "sizes.gp"
set grid xtics

# Each curve's markers are smaller than the last one's, so that equal errors do not hide them.
shrink(s) = curves == 1 ? 0.9 : 1.3 - 0.6 * (s - limits - 1) / (curves - 1)

do for [extension in "pdf svg png"] {
    load scripts . "terminal.gp"
    set multiplot
    load scripts . "captions.gp"
    set label x_label at screen (1 + (LEFT - GUTTER) / width) / 2, screen (below - 0.06) / height \
        center font AXIS_FONT noenhanced
    set label y_label at screen 0.17 / width, screen (below + down * step_y / 2) / height center \
        rotate by 90 font AXIS_FONT noenhanced

    # The bounds' names are too long for the key's columns, so each has a row beneath it.
    do for [line = 1:limits] {
        row_y = (LINE * (limits - line) + 0.17) / height
        set arrow BREAKS + line from screen names_x - (KEY_SAMPLE - 0.15) / width, screen row_y \
            to screen names_x - 0.08 / width, screen row_y nohead \
            linecolor rgb bound_colour(line) linewidth BOUND_WIDTH dashtype dash_of(line - 1)
        set label Label[line] at screen names_x, screen row_y left noenhanced
    }

    do for [p = 1:panels] {
        left = LEFT + (p - 1) % across * step_x
        top = height - above - PANEL_HEAD - (p - 1) / across * step_y
        set margins screen left / width, screen (left + step_x - GUTTER) / width, \
            screen (top - PANEL_HEIGHT) / height, screen top / height
        set label Panel[p] at graph 0.5, screen (top + 0.1) / height center noenhanced
        set ytics () nomirror
        do for [m = 1:marks] {
            set ytics add (((p - 1) % across ? "" : MarkLabel[m]) Mark[m])
        }

        # The first panel brings the legend, as it does the captions.
        if (p == 1) {
            set key on at screen 0.5, screen (below - 0.22) / height center top vertical \
                maxrows key_rows Left reverse samplen SAMPLE_LETTERS noenhanced
        }
        # plot runs a loop once even if it is empty, so without bounds it gets one with no points.
        plot for [s = 1:larger(limits, 1)] $points index s - 1 \
                using ($1 * x_margin**$6):(limits && $5 == p ? level($2) : NaN) with lines \
                linecolor rgb bound_colour(s) linewidth BOUND_WIDTH dashtype dash_of(s - 1) \
                notitle, \
            for [s = limits + 1:series] $points index s - 1 using 1:($5 == p ? level($2) : NaN) \
                with linespoints linecolor rgb Colour[s] linewidth 0.8 dashtype dashes(s) \
                pointtype Marker[s] pointsize shrink(s) * marker_size(Marker[s]) title Label[s], \
            $points index limits:series - 1 using 1:($5 == p && $6 > 0 ? level($2) : NaN) \
                with points linecolor rgb FAILURE_COLOUR pointtype 6 pointsize 2 * marker_scale \
                title (failures ? "failed" : "")
        unset label
        do for [line = 1:limits] {
            unset arrow BREAKS + line
        }
        set key off
    }
    unset multiplot
    unset output
}
