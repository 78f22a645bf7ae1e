/* Inputs of the kinds that have broken other libraries, with answers known from outside this
 * project, on every variant of the device under test. */
#include "problems/problems.h"
#include "support/testing.h"

#include "engine/direct.h"
#include "problems/field_mul/mul.h"
#include "problems/field_rref/rref.h"
#include "support/memory.h"

#include <assay/context.h>
#include <stdlib.h>

static assay_memory device;
static catalog known;

typedef struct {
    const char *problem, *arguments;
    const uint8_t *inputs[2]; /* one byte a row over GF(2); NULL to use the family */
    int output;               /* the array to look at */
    int64_t expected;         /* in the first entry of each of its rows */
} hard_case;

#define BYTES(...) ((const uint8_t[]){__VA_ARGS__})

/* clang-format off */
static const hard_case cases[] = {
    {"gf2-rref",   "m=0 n=0 op=rank", {0}, RREF_COUNTS, 0},
    {"gf2-rref",   "m=0 n=3 op=rank", {0}, RREF_COUNTS, 0},
    {"gf2-rref",   "m=3 n=0 op=rank", {0}, RREF_COUNTS, 0},
    {"gf256-rref", "m=0 n=0 op=rref", {0}, RREF_COUNTS, 0},
    {"gf256-rref", "m=0 n=3 op=rref", {0}, RREF_COUNTS, 0},
    {"gf256-rref", "m=3 n=0 op=rref", {0}, RREF_COUNTS, 0},
    {"gf2-mul",    "m=3 k=0 n=3",     {0}, MUL_C, 0},
    {"gf256-mul",  "m=3 k=0 n=3",     {0}, MUL_C, 0},

    {"gf256-rref", "n=2 op=rank poly=0x11B", {BYTES(0x02, 0x1B, 0x01, 0x80)}, RREF_COUNTS, 1},
    {"gf256-rref", "n=2 op=rank poly=0x11D", {BYTES(0x02, 0x1B, 0x01, 0x80)}, RREF_COUNTS, 2},
    {"gf256-mul",  "n=1 poly=0x11B", {BYTES(0x57), BYTES(0x83)}, MUL_C, 0xC1},
    {"gf256-mul",  "n=1 poly=0x11D", {BYTES(0x57), BYTES(0x83)}, MUL_C, 0x31},

    {"gf2-rref",   "m=2 n=1 op=solve", {BYTES(1, 0), BYTES(1, 0)}, RREF_RESULT, 1},
    {"gf2-rref",   "m=2 n=1 op=solve", {BYTES(1, 0), BYTES(1, 0)}, RREF_STATUSES, ASSAY_OK},
    {"gf2-rref",   "m=2 n=1 op=solve", {BYTES(1, 0), BYTES(0, 1)}, RREF_STATUSES, ASSAY_NO_SOLUTION},
    {"gf256-rref", "m=2 n=1 op=solve", {BYTES(1, 0), BYTES(1, 0)}, RREF_RESULT, 1},
    {"gf256-rref", "m=2 n=1 op=solve", {BYTES(1, 0), BYTES(0, 1)}, RREF_STATUSES, ASSAY_NO_SOLUTION},
    {"gf2-rref",   "n=2 op=inverse",   {BYTES(3, 3)}, RREF_STATUSES, ASSAY_SINGULAR},

    {"gf2-rref",   "m=176 n=1024 op=rank family=reed-muller", {0}, RREF_COUNTS, 176},
    {"gf2-rref",   "n=25 op=nullspace family=lights-out",     {0}, RREF_COUNTS, 2},
    {"gf2-rref",   "n=361 op=nullspace family=lights-out",    {0}, RREF_COUNTS, 16},
    {"gf2-rref",   "n=1521 op=rank family=lights-out",        {0}, RREF_COUNTS, 1521 - 32},
    {"gf2-rref",   "n=15129 op=rank family=lights-out",       {0}, RREF_COUNTS, 15129 - 80},
    {"gf256-rref", "n=361 op=rank family=lights-out",         {0}, RREF_COUNTS, 361 - 16},
    {"gf2-rref",   "n=144 op=rank family=bicycle",            {0}, RREF_COUNTS, 66},
    {"gf256-rref", "n=144 op=rank family=bicycle",            {0}, RREF_COUNTS, 66},
    {"gf2-rref",   "n=7 op=rank family=projective-plane",     {0}, RREF_COUNTS, 3 + 1},
    {"gf2-rref",   "n=273 op=rank family=projective-plane",   {0}, RREF_COUNTS, 81 + 1},
    {"gf2-rref",   "n=4161 op=rank family=projective-plane",  {0}, RREF_COUNTS, 729 + 1},
    {"gf256-rref", "n=128 op=rank family=cauchy",             {0}, RREF_COUNTS, 128},
};
/* clang-format on */

static void fill_inputs(const hard_case *given, const problem_case *test_case,
                        const assay_array *arrays)
{
    if (test_case->family) {
        const assay_case view = case_view(test_case);
        void *knowledge = NULL;
        assert_null(test_case->problem->generate(&view, arrays, &knowledge));
        test_case->problem->release(knowledge);
    }
    for (int i = 0; i < 2 && given->inputs[i]; i++) {
        const int64_t bytes = arrays[i].bits == 1 ? 1 : arrays[i].cols;
        for (int64_t row = 0; row < arrays[i].rows; row++) {
            memcpy((char *)arrays[i].data + row * arrays[i].stride, given->inputs[i] + row * bytes,
                   (size_t)bytes);
        }
    }
}

static void try_variant(const hard_case *given, const problem_case *test_case,
                        const assay_variant *variant, const assay_array *arrays, int *tried)
{
    /* FLINT would take minutes over the largest. */
    const double most_seconds = 2;
    failure why;
    if (variant->memory != device || case_estimate(test_case, variant, 1) > most_seconds ||
        !direct_probe(test_case, variant, &why)) {
        return;
    }
    const assay_array *output = &arrays[given->output];
    memset(output->data, 0xEE, (size_t)(output->rows * output->stride));
    const fixture_mode mode = {.unchecked = true, .borrowed = arrays};
    assert_true(direct_run(test_case, default_row(variant), mode, arrays, NULL, &why));
    for (int64_t row = 0; row < output->rows; row++) {
        int64_t found = 0;
        memcpy(&found, (char *)output->data + row * output->stride, (size_t)(output->bits + 7) / 8);
        if ((output->bits == 1 ? found & ((1 << output->cols) - 1) : found) != given->expected) {
            fail_msg("%s %s variant=%s: found %lld", given->problem, given->arguments,
                     variant->name, (long long)found);
        }
    }
    ++*tried;
}

static void test_known_answers(void **state)
{
    (void)state;
    for (const hard_case *given = cases; given < cases + sizeof cases / sizeof *cases; given++) {
        failure why;
        problem_case test_case;
        const catalog_entry *entry = catalog_problem(&known, given->problem, &why);
        assert_true(case_parse(&test_case, entry->problem, NULL, given->arguments, &why));
        assay_array arrays[ASSAY_MAX_ARRAYS];
        for (int i = 0; i < ASSAY_MAX_ARRAYS; i++) {
            arrays[i] = test_case.layout.arrays[i];
            arrays[i].data =
                arrays[i].use ? allocate((size_t)arrays[i].rows, (size_t)arrays[i].stride) : NULL;
        }
        fill_inputs(given, &test_case, arrays);
        int tried = 0;
        for (size_t i = 0; i < entry->variant_count; i++) {
            try_variant(given, &test_case, entry->variants[i], arrays, &tried);
        }
        assert_true(tried >= 2);
        for (int i = 0; i < ASSAY_MAX_ARRAYS; i++) {
            free(arrays[i].data);
        }
    }
}

int main(int argc, char **argv)
{
    device = device_under_test(argc, argv);
    failure why;
    const struct CMUnitTest tests[] = {cmocka_unit_test(test_known_answers)};
    const int status = catalog_open(&known, builtin_problems, &why) ? RUN_TESTS(tests, NULL, NULL)
                                                                    : EXIT_CHECK_FAILED;
    catalog_close(&known);
    return status;
}
