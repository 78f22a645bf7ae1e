#include "cli/commands.h"
#include "cli/streams.h"
#include "device/limits.h"
#include "formats/output_file.h"
#include "support/memory.h"
#include "support/names.h"
#include "support/paths.h"

#include <assay/context.h>
#include <omp.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static const struct {
    const char *name;
    command *run;
    bool measures;       /* times on all threads, which are pinned for that */
    const char *summary; /* NULL if it is not for users */
} commands[] = {
    {"list", command_list, false, "problems, axes, families and variants"},
    {"doctor", command_doctor, true, "devices, library versions and measured ceilings"},
    {"verify", command_verify, false, "check variants on the cases most likely to break them"},
    {"sweep", command_sweep, true, "check and time variants, and write CSV"},
    {"tune", command_tune, true, "find the best values of a variant's parameters"},
    {"profile", command_profile, false, "explain a call's time with hardware counters"},
    {"report", command_report, false, "make figures and tables from results"},
    {"plot", command_plot, false, "draw one figure for a paper"},
    {"table", command_table, false, "write one table for a paper"},
    {"claim", command_claim, false, "check that the results support a statement"},
    {"figures", command_figures, false, "run a file of plots, tables and claims"},
    {"compare", command_compare, false, "say which rows have become faster or slower"},
    {"reproduce", command_reproduce, false, "run a folder's plan again, and compare"},
    {"merge", command_merge, false, "join shards, or other folders of results"},
    {"selftest", command_selftest, false, "show that the checks catch wrong kernels"},
    {"run", command_run, false, "do one operation on your own matrices"},
    {"serve", command_serve, false, NULL},
};
enum { COMMAND_COUNT = sizeof commands / sizeof *commands };

char **command_line;

static void print_usage(void)
{
    puts("Usage: assay COMMAND [ARGUMENT...]\nChecks compute kernels, and times those that are "
         "right.\n");
    for (size_t i = 0; i < COMMAND_COUNT; i++) {
        if (commands[i].summary) {
            printf("  %-9s %s\n", commands[i].name, commands[i].summary);
        }
    }
    puts("\n'assay COMMAND --help' gives a command's options.");
}

/* OpenMP reads its settings when it is loaded, so pinning its threads takes a fresh start. A user's
 * own choice stands. That includes OMP_PLACES, under which this thread is pinned already, and a
 * fresh start would take its one core for the whole machine. */
static bool pin_threads(failure *why)
{
    if (getenv("OMP_PROC_BIND") || omp_get_proc_bind() != omp_proc_bind_false) {
        return true;
    }
    setenv("OMP_PROC_BIND", "spread", 0);
    execv(program_path(), command_line);
    return fail_errno(why, "cannot restart with pinned threads");
}

static bool dispatch(int argc, char **argv, failure *why)
{
    const char *name = argc > 1 ? argv[1] : "";
    if (strcmp(name, "--help") == 0 || strcmp(name, "-h") == 0 || strcmp(name, "help") == 0) {
        print_usage();
        return true;
    }
    if (strcmp(name, "--version") == 0) {
        printf("assay %s\n", assay_version());
        return true;
    }
    name_list valid = {0};
    for (size_t i = 0; i < COMMAND_COUNT; i++) {
        if (strcmp(commands[i].name, name) == 0) {
            return (!commands[i].measures || pin_threads(why)) &&
                   commands[i].run(argc - 1, argv + 1, why);
        }
        if (commands[i].summary) {
            name_list_add(&valid, commands[i].name);
        }
    }
    return argc > 1 ? fail_unknown(why, "command", name, &valid)
                    : refuse(why, "give a command: %s", valid.text);
}

int main(int argc, char **argv)
{
    const size_t args = (size_t)argc + 1;
    command_line = memcpy(allocate(args, sizeof *argv), argv, args * sizeof *argv);
    signal(SIGXFSZ, SIG_IGN); /* so that a limit on file size is reported as a full disk is */
    output_file_discard_on_signals();
    limits_apply("");
    failure why = {0};
    const bool fine = streams_reserve(&why) && dispatch(argc, argv, &why) && streams_flush(&why);
    free(command_line);
    if (!fine) {
        fflush(stdout);
        fprintf(stderr, "assay: %s\n", why.message);
    }
    return fine ? EXIT_FINE : (int)why.status;
}
