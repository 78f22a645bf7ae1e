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

# Ticks stand at measured sizes, as far as the widest label has room: powers of two, then the rest.
# An axis with room for only a few begins with its end.
array Tick[rows]
ticks = 0
room = larger(tick_width(size_min), tick_width(size_max)) * (span + 2 * log(x_margin)) / axis_length
has_room(at) = (sum [t = 1:ticks] (abs(log(at / Tick[t])) < room)) == 0
pass_of(at) = !is_power(at, 2) ? 3 : at == size_max && 3 * room > span ? 1 : 2
set xtics () nomirror offset 0, 0.25
unset mxtics
do for [pass = 1:3] for [row = 1:rows] {
    at = Chosen[row] ? x(row) : 0
    if (at >= size_min && at <= size_max && pass == pass_of(at) && has_room(at)) {
        ticks = ticks + 1
        Tick[ticks] = at
        set xtics add (tick_label(at) at)
    }
}
