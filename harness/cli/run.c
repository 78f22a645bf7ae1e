#include "cli/run.h"

#include "cli/commands.h"
#include "engine/bench.h"
#include "engine/direct.h"
#include "formats/matrix_file.h"
#include "support/names.h"

#include <omp.h>
#include <stdio.h>

/* About what it takes to start CUDA. */
static const double GPU_START_SECONDS = 1;

static const struct {
    const char *name;
    int files;
    bool (*run)(const run_request *asked, const catalog *known, failure *why);
} operations[] = {
    {"mul", 2, run_mul},
    {"rank", 1, run_elimination},
    {"rref", 1, run_elimination},
    {"solve", 2, run_elimination},
    {"inverse", 1, run_elimination},
    {"nullspace", 1, run_elimination},
};

static const assay_variant *choose_variant(const catalog_entry *entry, const problem_case *of,
                                           failure *why)
{
    const assay_variant *cpu = catalog_variant(entry, "cpu", why);
    const assay_variant *cuda = catalog_variant(entry, "cuda", why);
    const bool worth_it = case_estimate(of, cpu, omp_get_max_threads()) > GPU_START_SECONDS;
    return worth_it && direct_probe(of, cuda, why) ? cuda : cpu;
}

bool run_case(const run_request *asked, const catalog_entry *entry, const problem_case *of,
              const assay_array *arrays, failure *why)
{
    const assay_variant *variant = asked->variant ? catalog_variant(entry, asked->variant, why)
                                                  : choose_variant(entry, of, why);
    if (!variant || !direct_run(of, variant, arrays, why)) {
        return false;
    }
    if (!asked->check) {
        return true;
    }
    const assay_verdict verdict = direct_check(of, arrays);
    if (!verdict_passes(&verdict)) {
        return fail(why, EXIT_CHECK_FAILED, "%s failed the check (%s): %s", variant->name,
                    verdict.check, verdict.note);
    }
    fprintf(stderr, "%s passed the check (%s)\n", variant->name, verdict.check);
    return true;
}

enum { OPTION_VARIANT = 256, OPTION_CHECK, OPTION_FIELD, OPTION_POLY, OPTION_TRANSPOSE_B };

static error_t take_option(int key, char *argument, struct argp_state *state)
{
    run_request *asked = state->input;
    switch (key) {
    case 'o':
        asked->output = argument;
        return 0;
    case OPTION_VARIANT:
        asked->variant = argument;
        return 0;
    case OPTION_CHECK:
        asked->check = true;
        return 0;
    case OPTION_FIELD:
        asked->field = argument;
        return 0;
    case OPTION_POLY:
        asked->polynomial = argument;
        return 0;
    case OPTION_TRANSPOSE_B:
        asked->transpose_b = true;
        return 0;
    default:
        return ARGP_ERR_UNKNOWN;
    }
}

bool command_run(int argc, char **argv, failure *why)
{
    static const struct argp_option options[] = {
        {"output", 'o', "FILE", .doc = "write the result here: text, .csv or .mtx"},
        {"variant", OPTION_VARIANT, "NAME", .doc = "use this variant rather than the fastest"},
        {"check", OPTION_CHECK, .doc = "check the result before giving it"},
        {"field", OPTION_FIELD, "FIELD", .doc = "gf2 (the default) or gf256"},
        {"poly", OPTION_POLY, "POLYNOMIAL", .doc = "of GF(256); the default is 0x11D"},
        {"transpose-b", OPTION_TRANSPOSE_B, .doc = "multiply by the transpose of B"},
        {0},
    };
    static const struct argp parser = {options, take_option,
                                       "mul|solve A B\nrank|rref|inverse|nullspace A",
                                       .doc = "Does one operation on matrices from files."};
    run_request asked = {0};
    char **operands = NULL;
    const int count = parse_options(&parser, argc, argv, &asked, &operands);
    name_list valid = {0};
    for (size_t i = 0; i < sizeof operations / sizeof *operations; i++) {
        name_list_add(&valid, operations[i].name);
        if (count == 0 || strcmp(operations[i].name, operands[0]) != 0) {
            continue;
        }
        if (count - 1 != operations[i].files) {
            return fail(why, EXIT_BAD_INPUT, "%s takes %s, not %d", operands[0],
                        operations[i].files == 1 ? "one file" : "two files", count - 1);
        }
        asked.operation = operands[0];
        asked.files = operands + 1;
        catalog known;
        const bool fine = catalog_open(&known, NULL, 0, why) &&
                          matrix_file_can_write(asked.output, why) &&
                          operations[i].run(&asked, &known, why);
        catalog_close(&known);
        return fine;
    }
    return count ? fail_unknown(why, "operation", operands[0], &valid)
                 : fail(why, EXIT_BAD_INPUT, "run needs an operation: %s", valid.text);
}
