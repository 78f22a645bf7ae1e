# Rate against size, with confidence intervals and ceilings. front.gp has the usage.

kind = "rate"
array Arguments[9] = [ARG1, ARG2, ARG3, ARG4, ARG5, ARG6, ARG7, ARG8, ARG9]
scripts = (ARG0[1:1] eq "/" ? "" : "./") . ARG0[1:strlen(ARG0) - strlen("rate.gp")]
load scripts . "front.gp"
