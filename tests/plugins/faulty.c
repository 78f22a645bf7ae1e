/* A small problem, and wrong kernels for it and for the built-in ones, which the harness must
 * catch. */
#include <assay/plugin.h>

#include <math.h>
#include <signal.h>
#include <stdio.h>
#include <unistd.h>

/* ---- y = factor·x, in doubles ---- */

static const char *describe(const assay_case *of, assay_layout *layout)
{
    const int64_t n = assay_case_value(of, "n").integer;
    layout->arrays[0] = (assay_array){"x", ASSAY_INPUT, 64, 1, n, .stride = 8 * n};
    layout->arrays[1] = (assay_array){"y", ASSAY_OUTPUT, 64, 1, n, .stride = 8 * n};
    layout->work = (double)n;
    return NULL;
}

static const char *generate(const assay_case *of, const assay_array *arrays, void **state)
{
    (void)state;
    for (int64_t i = 0; i < arrays[0].cols; i++) {
        ((double *)arrays[0].data)[i] = (double)(of->seed % 1009) + (double)i + 1;
    }
    return NULL;
}

static void check(const assay_case *of, const assay_array *before, const assay_array *after,
                  void **state, assay_verdict *verdict)
{
    (void)state;
    snprintf(verdict->check, sizeof verdict->check, "sum");
    snprintf(verdict->note, sizeof verdict->note, "a \"note\", <quoted>");
    verdict->error = 0;
    verdict->bound = 1e-9;
    for (int64_t i = 0; i < before[0].cols; i++) {
        const double expected = assay_case_value(of, "factor").real * ((double *)before[0].data)[i];
        verdict->error += fabs(((double *)after[1].data)[i] / expected - 1);
    }
}

static double *y_of(const assay_call *call)
{
    return assay_call_array(call, "y")->data;
}

static assay_result right(assay_call *call)
{
    for (int64_t i = 0; i < call->arrays[0].cols; i++) {
        y_of(call)[i] =
            assay_case_value(call->of, "factor").real * ((double *)call->arrays[0].data)[i];
    }
    return ASSAY_DONE;
}

static assay_result idle(assay_call *call)
{
    (void)call;
    return ASSAY_DONE;
}

static assay_result not_a_number(assay_call *call)
{
    right(call);
    y_of(call)[0] = NAN;
    return ASSAY_DONE;
}

static assay_result overruns(assay_call *call)
{
    y_of(call)[call->arrays[1].cols] = 0;
    return right(call);
}

static assay_result underruns(assay_call *call)
{
    y_of(call)[-1] = 0;
    return right(call);
}

static assay_result changes_input(assay_call *call)
{
    right(call);
    *(double *)call->arrays[0].data = 0;
    return ASSAY_DONE;
}

static assay_result caches(assay_call *call)
{
    static double first;
    right(call);
    first = y_of(call)[0] = first != 0 ? first : y_of(call)[0];
    return ASSAY_DONE;
}

static assay_result tires(assay_call *call)
{
    static int calls;
    return ++calls == 6 ? idle(call) : right(call);
}

static assay_result crashes(assay_call *call)
{
    raise(SIGABRT);
    return right(call);
}

static assay_result hangs(assay_call *call)
{
    pause();
    return right(call);
}

static assay_result gives_up(assay_call *call)
{
    snprintf(call->note, sizeof call->note, "no luck");
    return ASSAY_FAILED;
}

static assay_result declines(assay_call *call)
{
    snprintf(call->note, sizeof call->note, "not today");
    return ASSAY_DECLINED;
}

/* ---- Wrong in the built-in problems ---- */

static assay_result zeros(assay_call *call)
{
    for (const assay_array *array = call->arrays; array < call->arrays + ASSAY_MAX_ARRAYS;
         array++) {
        if (array->use == ASSAY_OUTPUT) {
            memset(array->data, 0, (size_t)(array->rows * array->stride));
        }
    }
    return ASSAY_DONE;
}

/* For the family `ones` with an even k, where zero is right. */
static assay_result last_bit(assay_call *call)
{
    const assay_array *c = &call->arrays[2];
    zeros(call);
    ((uint8_t *)c->data)[c->rows * c->stride - 1] = 0x80;
    return ASSAY_DONE;
}

/* For the family `full-rank`, whose reduced form is the identity. Every row is said to be row 0. */
static assay_result dependent_rows(assay_call *call)
{
    const assay_array *r = &call->arrays[2];
    zeros(call);
    *(int64_t *)call->arrays[3].data = r->rows;
    for (int64_t i = 0; i < r->rows; i++) {
        ((uint8_t *)r->data)[i * r->stride + i] = 1;
        ((int64_t *)call->arrays[5].data)[i] = i;
    }
    return ASSAY_DONE;
}

#define VARIANT(function, for_problem)                                                             \
    {                                                                                              \
        sizeof(assay_variant), #function, for_problem, .run = (function)                           \
    }

static const assay_variant own_variants[] = {
    VARIANT(crashes, NULL),
    VARIANT(right, NULL),
    VARIANT(idle, NULL),
    VARIANT(not_a_number, NULL),
    VARIANT(overruns, NULL),
    VARIANT(underruns, NULL),
    VARIANT(changes_input, NULL),
    VARIANT(caches, NULL),
    VARIANT(tires, NULL),
    VARIANT(hangs, NULL),
    VARIANT(gives_up, NULL),
    VARIANT(declines, NULL),
    {0},
};

static const assay_variant other_variants[] = {
    VARIANT(zeros, "gf2-mul"),
    VARIANT(last_bit, "gf2-mul"),
    VARIANT(zeros, "gf256-mul"),
    VARIANT(zeros, "gf2-rref"),
    VARIANT(zeros, "gf256-rref"),
    VARIANT(zeros, "tridiag-eig"),
    VARIANT(dependent_rows, "gf256-rref"),
    {0},
};

static const assay_axis axes[] = {
    {sizeof(assay_axis), "n", "entries", ASSAY_AXIS_INTEGER, "100", 1, 1000000},
    {sizeof(assay_axis), "factor", "", ASSAY_AXIS_REAL, .preset = "0.1"},
    {0},
};

static const assay_family families[] = {{sizeof(assay_family), "random", .summary = ""}, {0}};

static const assay_problem problems[] = {
    {sizeof(assay_problem), "scale", "", "entries/s", axes, families, own_variants,
     .describe = describe, .generate = generate, .check = check},
    {0},
};

const assay_module assay_plugin = {
    sizeof(assay_module), ASSAY_PLUGIN_VERSION, "faulty", "1", other_variants, problems};
