#include "cli/commands.h"
#include "cli/streams.h"
#include "device/limits.h"
#include "formats/output_file.h"
#include "support/memory.h"
#include "support/names.h"

#include <assay/context.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const struct {
    const char *name;
    command *run;
    const char *summary;
} commands[] = {
    {"list", command_list, "problems, axes, families and variants"},
    {"doctor", command_doctor, "devices, library versions and measured ceilings"},
    {"verify", command_verify, "check variants on the cases most likely to break them"},
    {"sweep", command_sweep, "check and time variants, and write CSV"},
    {"report", command_report, "make figures and tables from results"},
    {"compare", command_compare, "say which rows have become faster or slower"},
    {"merge", command_merge, "join shards, or other folders of results"},
    {"selftest", command_selftest, "show that the checks catch wrong kernels"},
    {"run", command_run, "do one operation on your own matrices"},
};
enum { COMMAND_COUNT = sizeof commands / sizeof *commands };

char **command_line;

static void print_usage(void)
{
    puts("Usage: assay COMMAND [ARGUMENT...]\nChecks compute kernels, and times those that are "
         "right.\n");
    for (size_t i = 0; i < COMMAND_COUNT; i++) {
        printf("  %-8s %s\n", commands[i].name, commands[i].summary);
    }
    puts("\n'assay COMMAND --help' gives a command's options.");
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
            return commands[i].run(argc - 1, argv + 1, why);
        }
        name_list_add(&valid, commands[i].name);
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
