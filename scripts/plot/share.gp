# Share of the device's ceiling against size. front.gp has the usage.

kind = "share"
array Arguments[9] = [ARG1, ARG2, ARG3, ARG4, ARG5, ARG6, ARG7, ARG8, ARG9]
scripts = (ARG0[1:1] eq "/" ? "" : "./") . ARG0[1:strlen(ARG0) - strlen("share.gp")]
load scripts . "front.gp"
