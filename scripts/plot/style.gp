# One colour and marker a variant, in every figure. No two listed variants of a problem share a
# marker, so they stay apart in grey. The colours are from Okabe and Ito's and Paul Tol's
# colour-blind palettes.
# cuda and cpu lie on top of the method they choose, so they are filled and the methods open.

# name, colour, gnuplot's point type
STYLES = "\
    cuda           0xD55E00   7 \
    cuda-wgmma     0x882255   4 \
    cuda-mma       0xE69F00   8 \
    cuda-sturm     0xE69F00   4 \
    cuda-lu        0xE69F00   4 \
    cuda-panels    0x882255   8 \
    cuda-relay     0xE69F00   4 \
    cuda-quads     0x882255   8 \
    cuda-global    0x117733   6 \
    cuda-host      0xAA4499  14 \
    cuda-baseline  0xCC79A7  11 \
    cpu            0x0072B2  13 \
    cpu-gfni       0x332288   6 \
    cpu-avx512     0x332288  14 \
    cpu-avx2       0x56B4E9  10 \
    cpu-portable   0x44AA99  12 \
    cpu-baseline   0x999933  11 \
    flint          0x000000   9 \
    m4ri           0x117733   5 \
    m4rie          0x117733   5 \
    isa-l          0x999933  11 \
    isa-l-avx2     0x661100   3 \
    lapack         0x000000   5 \
    lapack-sterf   0x999933   8 \
    reference      0x000000   5 \
    cublas         0x117733   9 \
    cusolver       0x117733   9"
listed_count = words(STYLES) / 3

# Any other name picks one of these colours and the marker +, x or *, by its letters alone.
OTHER_COLOURS = "0xAA4499 0x009E73 0x661100 0x6699CC 0x999933 0xCC6677 0x555555"
LETTERS = "abcdefghijklmnopqrstuvwxyz0123456789-_ABCDEFGHIJKLMNOPQRSTUVWXYZ"
hash(name) = int(sum [at = 1:strlen(name)] at * strstrt(LETTERS, name[at:at]))

listed(name) = int(sum [s = 1:listed_count] (word(STYLES, 3 * s - 2) eq name ? s : 0))
colour_of(name) = int(listed(name) ? word(STYLES, 3 * listed(name) - 1) \
    : word(OTHER_COLOURS, hash(name) % words(OTHER_COLOURS) + 1))
marker_of(name) = listed(name) ? int(word(STYLES, 3 * listed(name))) : hash(name) % 3 + 1
marker_size(marker) = marker_scale * (marker > 3 && marker % 2 ? 0.75 : 1.05)
ceiling_colour(device) = device eq "cpu" ? 0xB4B4B4 : 0x606060

# Bounds alternate in shade, because in SVG a line of the same colour keeps the last one's dashes.
bound_colour(line) = line % 2 ? 0x707070 : 0x909090
RULE_COLOUR = 0x808080
FAILURE_COLOUR = 0xCC0000

# Dashes part curves that would look the same: other folders and other thread counts.
DASH_COUNT = 8
set dashtype 101 solid
set dashtype 102 (10, 6)
set dashtype 103 (2, 5)
set dashtype 104 (12, 5, 2, 5)
set dashtype 105 (24, 6)
set dashtype 106 (12, 5, 2, 5, 2, 5)
set dashtype 107 (5, 12)
set dashtype 108 (2, 4, 2, 14)
dash_of(index) = 101 + index % DASH_COUNT

array Colour[series]
array Marker[series]
folders = 1
do for [i = 1:series] {
    Colour[i] = i <= limits ? ceiling_colour(Variant[i]) : colour_of(Variant[i])
    Marker[i] = i <= limits ? 0 : marker_of(Variant[i])
    folders = larger(folders, Folder[i] + 1)
}

# The first series of a look gets its folder's dashes; each twin after it gets further ones.
looks_like(i, j) = Folder[i] == Folder[j] && Colour[i] == Colour[j] && Marker[i] == Marker[j]
dashes(i) = dash_of(Folder[i] + folders * int(sum [twin = 1:i - 1] looks_like(i, twin)))
