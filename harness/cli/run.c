/* The command line of `assay run`: which operations there are, and the options of each. */
#include "cli/run.h"

#include "cli/commands.h"
#include "formats/matrix_file.h"
#include "problems/problems.h"
#include "support/memory.h"
#include "support/names.h"

#include <stdlib.h>

/* argp takes a key outside ASCII for an option that has no short form. */
enum { FIRST_KEY = 256 };
#define KEY(option) (FIRST_KEY + (option))

static const struct argp_option options[] = {
    {"output", 'o', "FILE", .doc = "write the result here: text, .csv, .mtx, .npy or .alist"},
    {"variant", KEY(RUN_VARIANT), "NAME", .doc = "use this variant rather than the fastest"},
    {"plugin", KEY(RUN_PLUGIN), "FILE", .doc = "load variants from a module"},
    {"check", KEY(RUN_CHECK), .doc = "check the result before giving it"},
    {.doc = "Over finite fields:"},
    {"field", KEY(RUN_FIELD), "FIELD", .doc = "gf2 (the default) or gf256"},
    {"poly", KEY(RUN_POLY), "POLYNOMIAL", .doc = "of GF(256); the default is 0x11D"},
    {"transpose-b", KEY(RUN_TRANSPOSE_B), .doc = "multiply by the transpose of B"},
    {.doc = "For eig and det:"},
    {"type", KEY(RUN_TYPE), "TYPE", .doc = "f64 (the default) or f32"},
    {.doc = "For eig:"},
    {"index", KEY(RUN_INDEX), "I:J", .doc = "eigenvalues I to J, counting from 1"},
    {"range", KEY(RUN_RANGE), "LO:HI", .doc = "eigenvalues above LO and at most HI"},
    {"tol", KEY(RUN_TOL), "TOLERANCE", .doc = "absolute; a tiny one gives relative accuracy"},
    {.doc = "For det:"},
    {"log", KEY(RUN_LOG), .doc = "give the sign, and the logarithm of the absolute value"},
    {"exact", KEY(RUN_EXACT), .doc = "give every digit, by exact arithmetic"},
    {.doc = "For lyra2:"},
    {"password-hex", KEY(RUN_PASSWORD_HEX), "HEX", .doc = "hash this rather than a file's lines"},
    {"salt-hex", KEY(RUN_SALT_HEX), "HEX", .doc = "the default is the password"},
    {"version", KEY(RUN_VERSION), "VERSION", .doc = "v3 (the default), v2 or v1"},
    {"time", KEY(RUN_TIME), "N", .doc = "passes over the matrix; the default is 1"},
    {"rows", KEY(RUN_ROWS), "N", .doc = "of the matrix; the default is 4"},
    {"cols", KEY(RUN_COLS), "N", .doc = "of the matrix; the default is 4"},
    {"length", KEY(RUN_LENGTH), "BYTES", .doc = "of a digest; the default is 32"},
    {0},
};

typedef struct {
    const char *name;
    run_operation *run;
    int least_files, most_files;
    run_option first, last; /* the options that it has, besides those that all have */
} operation;

static const operation operations[] = {
    {"mul", run_mul, 2, 2, RUN_FIELD, RUN_TRANSPOSE_B},
    {"rank", run_elimination, 1, 1, RUN_FIELD, RUN_POLY},
    {"rref", run_elimination, 1, 1, RUN_FIELD, RUN_POLY},
    {"solve", run_elimination, 2, 2, RUN_FIELD, RUN_POLY},
    {"inverse", run_elimination, 1, 1, RUN_FIELD, RUN_POLY},
    {"nullspace", run_elimination, 1, 1, RUN_FIELD, RUN_POLY},
    {"eig", run_eig, 1, 1, RUN_INDEX, RUN_TYPE},
    {"det", run_det, 1, 1, RUN_TYPE, RUN_EXACT},
    {"lyra2", run_lyra2, 0, 1, RUN_PASSWORD_HEX, RUN_LENGTH},
};

static error_t take_option(int key, char *argument, struct argp_state *state)
{
    run_request *asked = state->input;
    const int option = key == 'o' ? RUN_OUTPUT : key - FIRST_KEY;
    if (option < 0 || option >= RUN_OPTIONS) {
        return ARGP_ERR_UNKNOWN;
    }
    if (option == RUN_PLUGIN) {
        asked->plugins = grow(asked->plugins, asked->plugin_count, sizeof *asked->plugins);
        asked->plugins[asked->plugin_count++] = argument;
    }
    asked->options[option] = argument ? argument : "";
    return 0;
}

static bool check_files(const operation *chosen, char **files, int count, failure *why)
{
    if (count < chosen->least_files || count > chosen->most_files) {
        return fail(why, EXIT_BAD_INPUT, "%s takes %s, not %d", chosen->name,
                    chosen->most_files == 1 ? "one file" : "two files", count);
    }
    return count < 2 || strcmp(files[0], "-") != 0 || strcmp(files[1], "-") != 0 ||
           fail(why, EXIT_BAD_INPUT, "only one of the files can be standard input");
}

static bool check_options(const operation *chosen, const run_request *asked, failure *why)
{
    for (const struct argp_option *line = options; line->doc; line++) {
        const int option = line->key - FIRST_KEY;
        if (option > RUN_CHECK && asked->options[option] &&
            (option < (int)chosen->first || option > (int)chosen->last)) {
            return fail(why, EXIT_BAD_INPUT, "--%s is not an option of %s", line->name,
                        chosen->name);
        }
    }
    const char *field = asked->options[RUN_FIELD];
    const bool is_binary = chosen->first == RUN_FIELD && strcmp(chosen->name, "rank") != 0 &&
                           (!field || strcasecmp(field, "gf256") != 0);
    return matrix_file_can_write(asked->options[RUN_OUTPUT], is_binary, why);
}

static bool perform(const operation *chosen, run_request *asked, int files, failure *why)
{
    if (!check_files(chosen, asked->files, files, why) || !check_options(chosen, asked, why)) {
        return false;
    }
    const bool fine =
        catalog_open(&asked->known, builtin_problems, asked->plugins, asked->plugin_count, why) &&
        chosen->run(asked, why);
    catalog_close(&asked->known);
    return fine;
}

static bool dispatch(run_request *asked, char **operands, int count, failure *why)
{
    name_list valid = {0};
    for (size_t i = 0; i < sizeof operations / sizeof *operations; i++) {
        if (count > 0 && strcasecmp(operations[i].name, operands[0]) == 0) {
            asked->operation = operations[i].name;
            asked->files = operands + 1;
            return perform(&operations[i], asked, count - 1, why);
        }
        name_list_add(&valid, operations[i].name);
    }
    return count ? fail_unknown(why, "operation", operands[0], &valid)
                 : fail(why, EXIT_BAD_INPUT, "run needs an operation: %s", valid.text);
}

bool command_run(int argc, char **argv, failure *why)
{
    static const struct argp parser = {
        options, take_option,
        "mul|solve A B\nrank|rref|inverse|nullspace|det A\neig T\nlyra2 [FILE]",
        .doc = "Does one operation on your own files, of which - is standard input."};
    run_request asked = {0};
    char **operands = NULL;
    const int count = parse_options(&parser, argc, argv, &asked, &operands);
    const bool fine = dispatch(&asked, operands, count, why);
    free(asked.plugins);
    return fine;
}
