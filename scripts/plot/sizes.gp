# Sets up the logarithmic x axis. Needs size_min, size_max and MOST_TICKS.

span = size_min == size_max ? 1.0 : log(size_max / size_min)
x_margin = exp(span * (size_min == size_max ? 0.5 : 0.48 / MOST_TICKS))
set logscale x
set xrange [size_min / x_margin:size_max * x_margin]

# Ticks stand at measured sizes, powers of two first, as far as their labels have room.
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
