# Opens output.<extension>, of the given width and height. Defines marker_scale.

FONT = sprintf("DejaVu Sans,%d", FONT_SIZE)
PNG_DPI = 200

# Each terminal has its own idea of a point, for text, lines and markers.
if (extension eq "pdf") {
    set terminal pdfcairo size width, height font FONT \
        fontscale 0.75 linewidth 1.8 pointscale 0.75
}
if (extension eq "svg") {
    set terminal svg size 72 * width, 72 * height font FONT background "white"
}
if (extension eq "png") {
    set terminal pngcairo size PNG_DPI * width, PNG_DPI * height font FONT \
        fontscale PNG_DPI / 96.0 linewidth PNG_DPI / 72.0 pointscale 1.1 * PNG_DPI / 96.0
}
marker_scale = extension eq "svg" ? 0.7 : 1
set key spacing (extension eq "svg" ? 0.92 : 1.1)

# gnuplot runs a file name that starts with | as a command.
set output (output[1:1] eq "/" ? "" : "./") . output . "." . extension
