# What the pages of all figures share. A page grows to hold the captions above the axes and the
# legend below them. Defines above, and the least width of the page and of an entry in the legend.

# Lengths are in inches. A letter's width is a generous mean for the small font.
LINE = 0.16
LETTER = 0.066
KEY_SAMPLE = 0.65
entry_width(name) = KEY_SAMPLE + LETTER * strlen(name)
rows_for(entries) = ceil(real(entries) / floor((width - 0.2) / entry))
caption(i) = i == 0 ? settings : text(Folder[i], column_of("hardware"))
captions = column_of("hardware") ? folders : 0
above = 0.4 + LINE * (captions + 1)

entry = 0
do for [i = 1:curves] {
    entry = larger(entry, entry_width(curve_label(Curve[i])))
}
width = larger(larger(6.5, entry + 0.4), 1.3 * LETTER * strlen(title))
do for [i = 0:captions] {
    width = larger(width, LETTER * strlen(caption(i)) + 0.2)
}

set border 3 linewidth 0.8
set tics out scale 0.7, 0.35
set grid ytics linetype 1 linecolor rgb "#E4E4E4" linewidth 0.5
