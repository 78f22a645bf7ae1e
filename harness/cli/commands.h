/* Each command gets the arguments from its own name on. */
#pragma once

#include "support/failure.h"

typedef bool command(int argc, char **argv, failure *why);

command command_list, command_doctor, command_verify, command_sweep, command_tune,
    command_reproduce, command_report, command_plot, command_table, command_claim, command_figures,
    command_compare, command_merge, command_selftest, command_run, command_profile, command_serve;

/* The whole command line, ending with NULL, as it was before any parsing. */
extern char **command_line;
