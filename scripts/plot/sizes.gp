# Sets up the logarithmic x axis. Needs size_min, size_max and axis_length. Defines x_margin.

# On an axis that passes five digits, round numbers are written as powers.
is_power(at, base) = at == real(base)**floor(log(at) / log(base) + 0.5)
base_of(at) = size_max < 1e5 && size_min >= 0.01 || at == 1 ? 0 \
    : is_power(at, 2) ? 2 : is_power(at, 10) ? 10 : 0
tick_label(at) = base_of(at) ? sprintf("%d^{%.0f}", base_of(at), log(at) / log(base_of(at))) \
    : sprintf("%.10g", at)
tick_width(at) = LETTER * (1.1 * strlen(tick_label(at)) - (base_of(at) ? 3.5 : 0) + 1)

span = size_min == size_max ? 1.0 : log(size_max / size_min)
x_margin = exp(span * (size_min == size_max ? 0.5 : larger(0.04, 0.12 / axis_length)))
set logscale x
set xrange [size_min / x_margin:size_max * x_margin]

# Ticks stand at measured sizes, as far as the widest label has room: powers of two in ascending
# order, then the rest where those leave a gap. An axis with room for only a few begins with its end.
array Tick[sizes]
ticks = 0
room = larger(tick_width(size_min), tick_width(size_max)) * (span + 2 * log(x_margin)) / axis_length
has_room(at, rooms) = (sum [t = 1:ticks] (abs(log(at / Tick[t])) < rooms * room)) == 0
is_measured(at) = (sum [r = 1:sizes] (Size[r] == at)) > 0
set xtics () nomirror offset 0, 0.25
unset mxtics
add_tick = "ticks = ticks + 1; Tick[ticks] = at; set xtics add (tick_label(at) at)"
if (is_power(size_max, 2) && 3 * room > span) {
    at = size_max
    eval add_tick
}
do for [power = floor(log(size_min) / log(2)):ceil(log(size_max) / log(2))] {
    at = 2.0**power
    if (at >= size_min && at <= size_max && is_measured(at) && has_room(at, 1)) {
        eval add_tick
    }
}
rooms = ticks < 2 ? 1 : 1.5
do for [i = 1:sizes] {
    at = Size[i]
    if (at >= size_min && at <= size_max && !is_power(at, 2) && has_room(at, rooms)) {
        eval add_tick
    }
}
