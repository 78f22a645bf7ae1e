# What the pages of all figures share. A page grows to hold the captions above the axes and the
# legend below them. Defines above and the least width.
#
# The assay program sets these, except that front.gp sets the last two itself:
#   title, x_label, y_label, y_scale, Caption[captions], Panel[panels]
#   Size[sizes]      where the x axis may have ticks
#   paper_width      in inches, for a figure with no heading; or 0
#   series, limits   how many series there are, and how many of the first are ceilings or bounds
#   Label, Remark, Variant, Folder, Points   each series' texts, its folder from 0, and its length
#   $points          a block a series, of x, y, the ends of y's interval, the panel and a mark
#   drawing          the script that draws them
#   scripts, output  this folder, and the name of the files without their extension
# Text is only ever held in strings: it must never reach eval, a macro or system().

set encoding utf8
larger(a, b) = a > b ? a : b
smaller(a, b) = a < b ? a : b
for_paper = paper_width > 0
load scripts . "style.gp"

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
array Heading[2 * captions + 1]
headings = 0
do for [i = 1:(for_paper ? 0 : captions)] {
    caption = Caption[i]
    middle = strlen(caption) / 2
    comma = strlen(caption) > LONGEST_CAPTION ? strstrt(caption[middle:*], ", ") : 0
    if (comma > 0) {
        headings = headings + 1
        Heading[headings] = caption[1:middle + comma - 1]
        caption = caption[middle + comma + 1:*]
    }
    if (caption ne "") {
        headings = headings + 1
        Heading[headings] = caption
    }
}
above = for_paper ? 0.1 : 0.4 + LINE * headings

width = for_paper ? paper_width : larger(6.5, 1.3 * LETTER * strlen(title))
do for [i = 1:headings] {
    width = larger(width, LETTER * strlen(Heading[i]) + 0.2)
}

set clip two  # or rounding could lose a ceiling that runs from edge to edge
set border 3 linewidth 0.8
set tics out scale 0.7, 0.35
set grid ytics linetype 1 linecolor rgb "#E4E4E4" linewidth 0.5
