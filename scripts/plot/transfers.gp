# Time on the GPU without and with transfers, beside the CPU's. front.gp has the usage.

kind = "transfers"
array Arguments[9] = [ARG1, ARG2, ARG3, ARG4, ARG5, ARG6, ARG7, ARG8, ARG9]
scripts = (ARG0[1:1] eq "/" ? "" : "./") . ARG0[1:strlen(ARG0) - strlen("transfers.gp")]
load scripts . "front.gp"
