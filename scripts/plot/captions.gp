# Puts the title, the settings and the hardware at the top of the page. Needs height.

set label title at screen 0.5, screen 1 - 0.17 / height center font ",10" noenhanced
do for [i = 0:captions] {
    set label caption(i) at screen 0.5, screen 1 - (0.38 + LINE * i) / height center noenhanced
}
