# Puts the title and the captions at the top of the page. Needs height.

if (!for_paper) {
    set label title at screen 0.5, screen 1 - 0.17 / height center font ",10" noenhanced
}
do for [i = 1:headings] {
    set label Heading[i] at screen 0.5, screen 1 - (0.22 + LINE * i) / height center noenhanced
}
