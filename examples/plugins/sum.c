/* A new problem: the sum of n floats, with its inputs, its check and two variants.
 *
 *     assay verify sum --plugin sum.c
 *     assay run sum terms.txt --plugin sum.c
 */
#include <assay/plugin.h>

#include <float.h>
#include <math.h>
#include <stdio.h>

enum { TERMS, TOTAL }; /* the arrays */

static assay_array float_vector(const char *name, assay_use use, int64_t length)
{
    return (assay_array){.name = name,
                         .use = use,
                         .bits = 32,
                         .rows = 1,
                         .cols = length,
                         .stride = 4 * length,
                         .type = ASSAY_TYPE_F32,
                         .dimensions = 1,
                         .shape = {length}};
}

static const char *describe(const assay_case *of, assay_layout *layout)
{
    const int64_t n = assay_case_value(of, "n").integer;
    layout->arrays[TERMS] = float_vector("x", ASSAY_INPUT, n);
    layout->arrays[TOTAL] = float_vector("sum", ASSAY_OUTPUT, 1);
    layout->work = (double)n;
    return NULL;
}

/* Positive terms, so that a sum of zero is never right by chance. */
static const char *generate(const assay_case *of, const assay_array *arrays, void **state)
{
    (void)state;
    float *x = arrays[TERMS].data;
    uint64_t random = of->seed;
    for (int64_t i = 0; i < arrays[TERMS].cols; i++) {
        random = random * 6364136223846793005 + 1442695040888963407;
        x[i] = 1 + (float)(random >> 41) * FLT_EPSILON;
    }
    return NULL;
}

/* The terms are multiples of 2⁻²³ below 2, so up to 2²⁹ of them add exactly in a double. */
static void check(const assay_case *of, const assay_array *before, const assay_array *after,
                  void **state, assay_verdict *verdict)
{
    (void)of, (void)state;
    double exact = 0;
    for (int64_t i = 0; i < before[TERMS].cols; i++) {
        exact += ((const float *)before[TERMS].data)[i];
    }
    const double found = *(const float *)after[TOTAL].data;
    snprintf(verdict->check, sizeof verdict->check, "exact-sum");
    verdict->error = fabs(found - exact) / (exact * FLT_EPSILON);
    verdict->bound = 15; /* a tree of at most 29 levels, each of which costs at most ε/2 */
    snprintf(verdict->note, sizeof verdict->note, "expected %.9g, found %.9g", exact, found);
}

static float add_halves(const float *x, int64_t n)
{
    return n == 1 ? *x : add_halves(x, n / 2) + add_halves(x + n / 2, n - n / 2);
}

static assay_result pairwise(assay_call *call)
{
    const assay_array *terms = &call->arrays[TERMS];
    *(float *)call->arrays[TOTAL].data = add_halves(terms->data, terms->cols);
    return ASSAY_DONE;
}

static assay_result in_doubles(assay_call *call)
{
    const float *x = call->arrays[TERMS].data;
    double sum = 0;
    for (int64_t i = 0; i < call->arrays[TERMS].cols; i++) {
        sum += x[i];
    }
    *(float *)call->arrays[TOTAL].data = (float)sum;
    return ASSAY_DONE;
}

static const assay_axis axes[] = {
    {sizeof(assay_axis), "n", "terms", .preset = "1000", .least = 1, .most = 1 << 29},
    {0},
};

static const assay_family families[] = {
    {sizeof(assay_family), "random", .summary = "uniform from 1 to 2"},
    {0},
};

static const assay_variant variants[] = {
    {sizeof(assay_variant), "pairwise", .role = ASSAY_ROLE_BASELINE, .run = pairwise},
    {sizeof(assay_variant), "in-doubles", .run = in_doubles},
    {0},
};

static const assay_problem problems[] = {
    {.size = sizeof(assay_problem),
     .name = "sum",
     .summary = "the sum of floats",
     .rate_unit = "terms/s",
     .error_unit = "ε·sum",
     .axes = axes,
     .families = families,
     .variants = variants,
     .quick = "n=1,2,3,1000,1000001",
     .describe = describe,
     .generate = generate,
     .check = check},
    {0},
};

const assay_module assay_plugin = {sizeof(assay_module), ASSAY_PLUGIN_VERSION, "sum", "1.0",
                                   .problems = problems};
