# Sets up the y axis for errors, and defines level(value), a value's height on it, and the
# ticks, Mark[marks] and MarkLabel[marks].
# The axis counts decades. Beyond a gap, 0 has a level below them, and NaN and infinity one above.

# So that one wild error does not flatten the rest, the axis ends some decades from the bounds.
REACH = 3
MOST_STEPS = for_paper ? 4 : 7

# An error of NaN or infinity comes as NOT_FINITE.
NOT_FINITE = -1
HUGE = 1.7e308
stats $points index limits:series - 1 using 2 name "all" nooutput
stats $points index limits:series - 1 using ($2 > 0 ? $2 : HUGE) name "positive" nooutput
least = positive_min
most = larger(all_max, 0)
any_not_finite = all_min == NOT_FINITE
least_bound = most_bound = most > 0 ? most : 1.0
if (limits > 0) {
    stats $points index 0:limits - 1 using 2 name "bound" nooutput
    least_bound = bound_min
    most_bound = bound_max
}

lowest = larger(floor(log10(smaller(least, least_bound / 2))), floor(log10(least_bound)) - REACH)
highest = smaller(ceil(log10(larger(most, most_bound))), ceil(log10(most_bound)) + REACH)
stride = ceil(real(highest - lowest) / MOST_STEPS)
highest = lowest + stride * ceil(real(highest - lowest) / stride)
gap = 0.18 * (highest - lowest)
level(value) = value == 0 ? lowest - gap : value == NOT_FINITE ? highest + gap \
    : larger(lowest, smaller(highest, log10(value)))

set yrange [lowest - 1.4 * gap:highest + (any_not_finite ? 1.4 : 0.3) * gap]
array Mark[MOST_STEPS + 3] = [level(0)]
array MarkLabel[MOST_STEPS + 3] = ["0"]
marks = 1
do for [decade = lowest:highest:stride] {
    beyond = decade == lowest && log10(least) < lowest ? "≤" \
        : decade == highest && most > 0 && log10(most) > highest ? "≥" : ""
    marks = marks + 1
    Mark[marks] = decade
    MarkLabel[marks] = sprintf("%s10^{%d}", beyond, decade)
}

# A dotted rule marks each break in the axis. The rules are the first arrows.
BREAKS = 2
set style arrow 1 nohead back linecolor rgb RULE_COLOUR linewidth 0.9 dashtype dash_of(2)
set arrow from graph 0, first lowest - gap / 2 to graph 1, first lowest - gap / 2 arrowstyle 1
if (any_not_finite) {
    marks = marks + 1
    Mark[marks] = level(NOT_FINITE)
    MarkLabel[marks] = "NaN, ∞"
    set arrow from graph 0, first highest + gap / 2 to graph 1, first highest + gap / 2 arrowstyle 1
}
