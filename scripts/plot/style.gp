# What all figures share.
set border 3 linewidth 0.8
set tics out nomirror scale 0.7, 0.35
set xtics offset 0, 0.25
set ytics offset 0.4, 0
unset mxtics; unset mytics
set grid back ytics linetype -1 linecolor rgb "#E4E4E4" linewidth 0.5
set style fill solid border linecolor "black"
set clip two
