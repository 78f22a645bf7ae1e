# Sets up the y axis to hold the values from bottom to top, as y_scale says: "decades", "percent"
# or "ratio". The last two get a rule at their natural limit.

# Small shares would all lie on the floor of a linear axis.
y_scale = y_scale eq "percent" && top < 50 ? "small percent" : y_scale

set ytics nomirror
set style arrow 1 nohead back linecolor rgb RULE_COLOUR linewidth 1.4
if (y_scale eq "decades") {
    y_min = 10.0**floor(log10(bottom / 1.2))
    y_max = 10.0**ceil(log10(top * 1.2))
    set logscale y
    SLACK = 1 + 1e-9  # or rounding would drop the tick at an end
    set yrange [y_min / SLACK:y_max * SLACK]
    is_crowded = log10(y_max / y_min) * LINE > 0.8 * AXES_HEIGHT
    # Ticks are listed, since gnuplot's versions differ on what a step means on such an axis.
    set ytics ()
    do for [decade = floor(log10(y_min) + 0.5):floor(log10(y_max) + 0.5)] {
        if (!is_crowded || decade % 2 == 0) {
            set ytics add (sprintf("10^{%d}", decade) 10.0**decade)
        }
        do for [multiple = 2:(is_crowded ? 1 : 9)] {
            set ytics add ("" multiple * 10.0**decade 1)
        }
    }
}
if (y_scale eq "percent") {
    set yrange [0:1.05 * larger(top, 100)]
    set arrow from graph 0, first 100 to graph 1, first 100 arrowstyle 1
}
if (y_scale eq "ratio" || y_scale eq "small percent") {
    rule = y_scale eq "ratio" ? 1 : 100
    y_min = smaller(bottom, 1)
    y_max = larger(larger(top, rule), 2)
    set logscale y
    set yrange [y_min / 1.3:1.3 * y_max]
    set ytics ()
    steps = y_max > 300 * y_min ? "1" : "1 2 5"
    do for [decade = -6:9] for [step in steps] {
        set ytics add (sprintf("%g", step * 10.0**decade) step * 10.0**decade)
    }
    set arrow from graph 0, first rule to graph 1, first rule arrowstyle 1
}
