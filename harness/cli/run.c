#include "cli/run.h"

#include "cli/commands.h"
#include "engine/bench.h"
#include "engine/direct.h"
#include "formats/matrix_file.h"
#include "formats/output_file.h"
#include "reference/tridiag.h"
#include "support/names.h"

#include <omp.h>
#include <stdio.h>

/* About what it takes to start CUDA. */
static const double GPU_START_SECONDS = 1;

enum {
    OPTION_VARIANT = 256,
    OPTION_CHECK,
    OPTION_FIELD,
    OPTION_POLY,
    OPTION_TRANSPOSE_B,
    OPTION_TYPE,
    OPTION_INDEX,
    OPTION_RANGE,
    OPTION_TOL,
};

#define BIT(option) (1U << ((option)-OPTION_VARIANT))
#define ALWAYS (BIT(OPTION_VARIANT) | BIT(OPTION_CHECK))
#define IN_FIELDS (BIT(OPTION_FIELD) | BIT(OPTION_POLY))

static const struct argp_option options[] = {
    {"output", 'o', "FILE", .doc = "write the result here: text, .csv or .mtx"},
    {"variant", OPTION_VARIANT, "NAME", .doc = "use this variant rather than the fastest"},
    {"check", OPTION_CHECK, .doc = "check the result before giving it"},
    {.doc = "Over finite fields:"},
    {"field", OPTION_FIELD, "FIELD", .doc = "gf2 (the default) or gf256"},
    {"poly", OPTION_POLY, "POLYNOMIAL", .doc = "of GF(256); the default is 0x11D"},
    {"transpose-b", OPTION_TRANSPOSE_B, .doc = "multiply by the transpose of B"},
    {.doc = "For eig:"},
    {"type", OPTION_TYPE, "TYPE", .doc = "f64 (the default) or f32"},
    {"index", OPTION_INDEX, "I:J", .doc = "eigenvalues I to J, counting from 1"},
    {"range", OPTION_RANGE, "LO:HI", .doc = "eigenvalues above LO and at most HI"},
    {"tol", OPTION_TOL, "TOLERANCE", .doc = "absolute; a tiny one gives relative accuracy"},
    {0},
};

typedef struct {
    const char *name;
    int files;
    unsigned options;
    bool (*run)(const run_request *asked, const catalog *known, failure *why);
} operation;

static const operation operations[] = {
    {"mul", 2, IN_FIELDS | BIT(OPTION_TRANSPOSE_B), run_mul},
    {"rank", 1, IN_FIELDS, run_elimination},
    {"rref", 1, IN_FIELDS, run_elimination},
    {"solve", 2, IN_FIELDS, run_elimination},
    {"inverse", 1, IN_FIELDS, run_elimination},
    {"nullspace", 1, IN_FIELDS, run_elimination},
    {"eig", 1, BIT(OPTION_TYPE) | BIT(OPTION_INDEX) | BIT(OPTION_RANGE) | BIT(OPTION_TOL), run_eig},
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
    const assay_verdict verdict = direct_check(of, variant, arrays);
    if (!verdict_passes(&verdict)) {
        return fail(why, EXIT_CHECK_FAILED, "%s failed the check (%s): %s", variant->name,
                    verdict.check, verdict.note);
    }
    fprintf(stderr, "%s passed the check (%s)\n", variant->name, verdict.check);
    return true;
}

bool run_write_column(const run_request *asked, const void *values, int64_t count, int bits,
                      failure *why)
{
    output_file file;
    if (!output_file_open(&file, asked->output, why)) {
        return false;
    }
    const char *extension = asked->output ? strrchr(asked->output, '.') : NULL;
    if (extension && strcasecmp(extension, ".mtx") == 0) {
        fprintf(file.stream, "%%%%MatrixMarket matrix array real general\n%lld 1\n",
                (long long)count);
    }
    for (int64_t i = 0; i < count; i++) {
        char text[REAL_TEXT_SIZE];
        format_real(text, ref_real(values, bits, i), bits == 32);
        fprintf(file.stream, "%s\n", text);
    }
    return output_file_close(&file, !ferror(file.stream), why);
}

static error_t take_option(int key, char *argument, struct argp_state *state)
{
    run_request *asked = state->input;
    const struct {
        int key;
        const char **text;
    } texts[] = {{'o', &asked->output},         {OPTION_VARIANT, &asked->variant},
                 {OPTION_FIELD, &asked->field}, {OPTION_POLY, &asked->polynomial},
                 {OPTION_TYPE, &asked->type},   {OPTION_INDEX, &asked->index},
                 {OPTION_RANGE, &asked->range}, {OPTION_TOL, &asked->tolerance}};
    if (key != 'o' && (key < OPTION_VARIANT || key > OPTION_TOL)) {
        return ARGP_ERR_UNKNOWN;
    }
    for (size_t i = 0; i < sizeof texts / sizeof *texts; i++) {
        if (texts[i].key == key) {
            *texts[i].text = argument;
        }
    }
    asked->check |= key == OPTION_CHECK;
    asked->transpose_b |= key == OPTION_TRANSPOSE_B;
    asked->given |= key == 'o' ? 0 : BIT(key);
    return 0;
}

static bool run_operation(const operation *chosen, const run_request *asked, int files,
                          failure *why)
{
    if (files != chosen->files) {
        return fail(why, EXIT_BAD_INPUT, "%s takes %s, not %d", chosen->name,
                    chosen->files == 1 ? "one file" : "two files", files);
    }
    for (const struct argp_option *option = options; option->doc; option++) {
        if (option->key >= OPTION_VARIANT &&
            asked->given & BIT(option->key) & ~(ALWAYS | chosen->options)) {
            return fail(why, EXIT_BAD_INPUT, "--%s is not an option of %s", option->name,
                        chosen->name);
        }
    }
    catalog known;
    const bool fine = catalog_open(&known, NULL, 0, why) &&
                      matrix_file_can_write(asked->output, why) && chosen->run(asked, &known, why);
    catalog_close(&known);
    return fine;
}

bool command_run(int argc, char **argv, failure *why)
{
    static const struct argp parser = {options, take_option,
                                       "mul|solve A B\nrank|rref|inverse|nullspace A\neig T",
                                       .doc = "Does one operation on matrices from files."};
    run_request asked = {0};
    char **operands = NULL;
    const int count = parse_options(&parser, argc, argv, &asked, &operands);
    name_list valid = {0};
    for (size_t i = 0; i < sizeof operations / sizeof *operations; i++) {
        if (count > 0 && strcmp(operations[i].name, operands[0]) == 0) {
            asked.operation = operands[0];
            asked.files = operands + 1;
            return run_operation(&operations[i], &asked, count - 1, why);
        }
        name_list_add(&valid, operations[i].name);
    }
    return count ? fail_unknown(why, "operation", operands[0], &valid)
                 : fail(why, EXIT_BAD_INPUT, "run needs an operation: %s", valid.text);
}
