# Writes a block of $points for each layer of each curve that has any: x, y, and the ends of y's
# interval. Needs layers, y(row, layer, seconds), which is 0 for no point, and remark(row, layer).
# Defines series, its CurveOf, Points and Label, and series_dashes(s).

array CurveOf[curves * layers + 1]
array Points[curves * layers + 1]
array Label[curves * layers + 1]
series = 0
set datafile separator whitespace
set print $points
do for [i = 1:curves] for [layer = 1:layers] {
    points = 0
    remarks = ""
    do for [row = Curve[i]:rows] {
        if (CurveOfRow[row] == i && y(row, layer, number(row, median)) > 0) {
            print x(row), y(row, layer, number(row, median)), \
                y(row, layer, time_at(row, ci_low)), y(row, layer, time_at(row, ci_high))
            points = points + 1
            if (remark(row, layer) ne "" && !strstrt(remarks . " ", remark(row, layer) . " ")) {
                remarks = remarks . (remarks eq "" ? " " : " or ") . remark(row, layer)
            }
        }
    }
    if (points > 0) {
        series = series + 1
        CurveOf[series] = i
        Points[series] = points
        Label[series] = curve_label(Curve[i]) . remarks
        print ""
        print ""
    }
}
unset print
if (series == 0) {
    print input . ": there is nothing to draw"
    exit status 2
}

series_dashes(s) = dashes(Curve[CurveOf[s]], sum [t = 1:s - 1] looks_like(CurveOf[s], CurveOf[t]))
