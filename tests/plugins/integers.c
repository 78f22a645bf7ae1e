/* A problem with no hooks for files: it transposes a batch of matrices of 16-bit integers, and adds
 * each one's entries to a 64-bit total. */
#include <assay/plugin.h>

#include <stdio.h>

enum { A, T, TOTALS };

static assay_array matrices(const char *name, assay_use use, int64_t batch, int64_t m, int64_t n)
{
    return (assay_array){name,           use, 16,           batch * m, n, 2 * n, NULL,
                         ASSAY_TYPE_I16, 3,   {batch, m, n}};
}

static const char *describe(const assay_case *test_case, assay_layout *layout)
{
    const int64_t n = assay_case_value(test_case, "n").integer;
    const int64_t m = assay_case_value(test_case, "m").integer;
    const int64_t batch = assay_case_value(test_case, "batch").integer;
    layout->arrays[A] = matrices("A", ASSAY_INPUT, batch, m, n);
    layout->arrays[T] = matrices("T", ASSAY_OUTPUT, batch, n, m);
    layout->arrays[TOTALS] = (assay_array){"totals", ASSAY_INPUT_OUTPUT, 64, batch,  1, 8,
                                           NULL,     ASSAY_TYPE_U64,     1,  {batch}};
    return NULL;
}

static const char *generate(const assay_case *test_case, const assay_array *arrays, void **state)
{
    (void)state;
    for (int64_t i = 0; i < arrays[A].rows * arrays[A].cols; i++) {
        ((int16_t *)arrays[A].data)[i] = (int16_t)(i - (int64_t)(test_case->seed % 7));
    }
    return NULL;
}

static int16_t *transposed(const assay_array *arrays, int64_t index)
{
    const int64_t m = arrays[A].shape[1];
    const int64_t n = arrays[A].shape[2];
    return (int16_t *)arrays[T].data + index / (m * n) * m * n + index % n * m + index / n % m;
}

static void check(const assay_case *test_case, const assay_array *before, const assay_array *after,
                  void **state, assay_verdict *verdict)
{
    (void)test_case, (void)state;
    snprintf(verdict->check, sizeof verdict->check, "exact");
    verdict->error = 0;
    for (int64_t i = 0; i < before[A].rows * before[A].cols; i++) {
        verdict->error += *transposed(after, i) != ((int16_t *)before[A].data)[i];
    }
}

static assay_result plain(assay_call *call)
{
    const assay_array *a = &call->arrays[A];
    for (int64_t i = 0; i < a->rows * a->cols; i++) {
        const int16_t entry = ((int16_t *)a->data)[i];
        *transposed(call->arrays, i) = entry;
        ((uint64_t *)call->arrays[TOTALS].data)[i / a->cols / a->shape[1]] += (uint64_t)entry;
    }
    return ASSAY_DONE;
}

static assay_result idle(assay_call *call)
{
    (void)call;
    return ASSAY_DONE;
}

static assay_result decline(assay_call *call)
{
    (void)call;
    return ASSAY_DECLINED;
}

static const assay_axis axes[] = {
    {sizeof(assay_axis), "n", .preset = "2", .least = 1, .most = 9},
    {sizeof(assay_axis), "m", .preset = "n", .least = 1, .most = 9},
    {sizeof(assay_axis), "batch", .preset = "1", .least = 1, .most = 9},
    {0},
};
static const assay_family families[] = {{sizeof(assay_family), .name = "counting"}, {0}};
static const assay_variant variants[] = {
    {sizeof(assay_variant), "absent", .open = decline, .run = idle},
    {sizeof(assay_variant), "plain", .run = plain},
    {sizeof(assay_variant), "idle", .run = idle},
    {0},
};

static const assay_problem problems[] = {
    {sizeof(assay_problem), "transpose", "", "entries/s", axes, families, variants,
     .describe = describe, .generate = generate, .check = check},
    {0},
};

const assay_module assay_plugin = {sizeof(assay_module), ASSAY_PLUGIN_VERSION, "integers", "1",
                                   .problems = problems};
