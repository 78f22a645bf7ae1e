# Speed-up over the baseline and the best peer, against size. front.gp has the usage.

kind = "speedup"
array Arguments[9] = [ARG1, ARG2, ARG3, ARG4, ARG5, ARG6, ARG7, ARG8, ARG9]
scripts = (ARG0[1:1] eq "/" ? "" : "./") . ARG0[1:strlen(ARG0) - strlen("speedup.gp")]
load scripts . "front.gp"
