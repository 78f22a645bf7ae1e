# Draws the errors and bounds into output.pdf, output.svg and output.png. All panels have the same
# axes, and one legend lies below them.

MOST_ACROSS = for_paper ? 5 : 4
LEFT = 0.8
GUTTER = 0.15
PANEL_HEIGHT = (panels <= MOST_ACROSS ? 2.8 : 1.6) * (for_paper ? 0.6 : 1)
PANEL_HEAD = 0.2
PANEL_FOOT = 0.27
BOUND_WIDTH = 1.6

load scripts . "page.gp"
down = ceil(real(panels) / MOST_ACROSS)
across = ceil(real(panels) / down)
family_name(p) = text(Panel[p], family)
failures = (sum [c = 1:curves * places] Failed[c]) > 0
do for [p = 1:panels] {
    width = larger(width, LEFT + across * (GUTTER + LETTER * strlen(family_name(p))))
}
entry = 0
do for [i = 1:curves] {
    entry = larger(entry, entry_width(curve_label(Curve[i])))
}
names_width = 0
do for [line = 1:lines] {
    names_width = larger(names_width, entry_width(line_label(line)))
}
width = larger(width, larger(entry, names_width) + 0.1)
names_x = 0.5 + (KEY_SAMPLE - names_width / 2) / width
step_x = (width - LEFT) / across
step_y = PANEL_HEAD + PANEL_HEIGHT + PANEL_FOOT
key_rows = rows_for(curves + failures)
below = 0.42 + LINE * (key_rows + lines)
height = above + down * step_y + below

size_min = Size[1]
size_max = Size[sizes]
axis_length = step_x - GUTTER
load scripts . "sizes.gp"
load scripts . "levels.gp"
set grid xtics

# Each panel has a block for each bound, one for each curve, and one for the failures. A block ends
# in an undefined point, because gnuplot does not count empty ones. A lone bound becomes a dash.
is_lone(line, p) = (sum [other = 1:sizes] (Line[cell(line, place(p, other))] > 0)) == 1
blocks = lines + curves + 1
set datafile separator whitespace
set print $points
do for [p = 1:panels] {
    do for [b = 1:blocks] {
        do for [s = 1:sizes] {
            at = place(p, s)
            value = b <= lines ? Line[cell(b, at)] : b < blocks ? Worst[cell(b - lines, at)] : NONE
            if (value != NONE) {
                reach = b <= lines && is_lone(b, p) ? x_margin : 1
                print Size[s] / reach, level(value)
                if (reach > 1) {
                    print Size[s] * reach, level(value)
                }
            }
            do for [i = 1:(b == blocks ? curves : 0)] {
                if (Failed[cell(i, at)]) {
                    print Size[s], level(Worst[cell(i, at)])
                }
            }
        }
        print size_max, NaN
        print ""
        print ""
    }
}
unset print

# Each curve's markers are smaller than the last one's, so that equal errors do not hide them.
shrink(i) = curves == 1 ? 0.9 : 1.3 - 0.6 * (i - 1) / (curves - 1)

do for [extension in "pdf svg png"] {
    load scripts . "terminal.gp"
    set multiplot
    load scripts . "captions.gp"
    set label x_label at screen (1 + (LEFT - GUTTER) / width) / 2, screen (below - 0.06) / height \
        center font AXIS_FONT noenhanced
    set label y_label at screen 0.17 / width, screen (below + down * step_y / 2) / height center \
        rotate by 90 font AXIS_FONT noenhanced

    # The bounds' names are too long for the key's columns, so each has a row beneath it.
    do for [line = 1:lines] {
        row_y = (LINE * (lines - line) + 0.17) / height
        set arrow BREAKS + line from screen names_x - (KEY_SAMPLE - 0.15) / width, screen row_y \
            to screen names_x - 0.08 / width, screen row_y nohead \
            linecolor rgb bound_colour(line) linewidth BOUND_WIDTH dashtype dash_of(line - 1)
        set label line_label(line) at screen names_x, screen row_y left noenhanced
    }

    do for [p = 1:panels] {
        left = LEFT + (p - 1) % across * step_x
        top = height - above - PANEL_HEAD - (p - 1) / across * step_y
        set margins screen left / width, screen (left + step_x - GUTTER) / width, \
            screen (top - PANEL_HEIGHT) / height, screen top / height
        set label family_name(p) at graph 0.5, screen (top + 0.1) / height center noenhanced
        set ytics () nomirror
        do for [m = 1:marks] {
            set ytics add (((p - 1) % across ? "" : MarkLabel[m]) Mark[m])
        }

        # The first panel brings the legend, as it does the captions.
        if (p == 1) {
            set key on at screen 0.5, screen (below - 0.22) / height center top vertical \
                maxrows key_rows Left reverse samplen SAMPLE_LETTERS noenhanced
        }
        first = (p - 1) * blocks
        plot for [b = 1:larger(lines, 1)] $points index first + b - 1 \
                using 1:(lines ? $2 : NaN) with lines linecolor rgb bound_colour(b) \
                linewidth BOUND_WIDTH dashtype dash_of(b - 1) notitle, \
            for [i = 1:curves] $points index first + lines + i - 1 using 1:2 with linespoints \
                linecolor rgb Colour[i] linewidth 0.8 \
                dashtype dashes(Curve[i], sum [j = 1:i - 1] looks_like(i, j)) \
                pointtype Marker[i] pointsize shrink(i) * marker_size(Marker[i]) \
                title curve_label(Curve[i]), \
            $points index first + blocks - 1 using 1:2 with points linecolor rgb FAILURE_COLOUR \
                pointtype 6 pointsize 2 * marker_scale title (failures ? "failed" : "")
        unset label
        do for [line = 1:lines] {
            unset arrow BREAKS + line
        }
        set key off
    }
    unset multiplot
    unset output
}
