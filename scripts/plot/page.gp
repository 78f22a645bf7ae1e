# What the pages of all figures share. A page grows to hold the captions above the axes and the
# legend below them. Needs title, settings and Folder[folders]. Defines above and the least width.

# Lengths are in inches. A letter's width is a generous mean for the small font.
FONT_SIZE = for_paper ? 7 : 8
AXIS_FONT = sprintf(",%d", FONT_SIZE + 1)
LINE = 0.02 * FONT_SIZE
LETTER = 0.00825 * FONT_SIZE
SAMPLE_LETTERS = for_paper ? 3 : 4
KEY_SAMPLE = for_paper ? 0.45 : 0.65
entry_width(name) = KEY_SAMPLE + LETTER * strlen(name)
rows_for(entries) = ceil(real(entries) / floor((width - 0.05) / entry))

# A caption that is too long for the page is broken once, after a comma past its middle.
LONGEST_CAPTION = 95
array Caption[2 * (folders + 2)]
captions = 0
do for [i = 1:(for_paper ? 0 : folders + 2)] {
    caption = i == 1 ? settings : i <= folders + 1 ? text(Folder[i - 1], column_of("hardware")) \
        : text(Folder[1], column_of("omitted"))
    middle = strlen(caption) / 2
    comma = strlen(caption) > LONGEST_CAPTION ? strstrt(caption[middle:*], ", ") : 0
    if (comma > 0) {
        captions = captions + 1
        Caption[captions] = caption[1:middle + comma - 1]
        caption = caption[middle + comma + 1:*]
    }
    if (caption ne "") {
        captions = captions + 1
        Caption[captions] = caption
    }
}
above = for_paper ? 0.1 : 0.4 + LINE * captions

width = for_paper ? paper_width : larger(6.5, 1.3 * LETTER * strlen(title))
do for [i = 1:captions] {
    width = larger(width, LETTER * strlen(Caption[i]) + 0.2)
}

set border 3 linewidth 0.8
set tics out scale 0.7, 0.35
set grid ytics linetype 1 linecolor rgb "#E4E4E4" linewidth 0.5
