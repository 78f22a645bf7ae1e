/* A problem that takes files, and a kernel for each built-in one that writes nothing. */
#include <assay/plugin.h>

#include <inttypes.h>
#include <stdio.h>

enum { X, Y };

static const char *describe(const assay_case *test_case, assay_layout *layout)
{
    const int64_t n = assay_case_value(test_case, "n").integer;
    layout->arrays[X] = (assay_array){"x", ASSAY_INPUT, 64, n, 1, .stride = 8};
    layout->arrays[Y] = (assay_array){"y", ASSAY_OUTPUT, 64, n, 1, .stride = 8};
    return NULL;
}

static void alter(const assay_case *test_case, const assay_array *arrays)
{
    (void)test_case;
    *(double *)arrays[X].data += 1;
}

static const char *generate(const assay_case *test_case, const assay_array *arrays, void **state)
{
    (void)state;
    *(double *)arrays[X].data = (double)test_case->seed;
    return NULL;
}

static bool measure(const assay_case *test_case, const assay_shape *shapes, char *text)
{
    (void)test_case;
    const bool column = shapes[X].cols == 1 && shapes[X].batch == 1;
    snprintf(text, ASSAY_NOTE_SIZE, column ? "n=%" PRId64 : "x is one column", shapes[X].rows);
    return column;
}

static void check(const assay_case *test_case, const assay_array *before, const assay_array *after,
                  void **state, assay_verdict *verdict)
{
    (void)test_case, (void)state;
    snprintf(verdict->check, sizeof verdict->check, "exact");
    verdict->error = 0;
    for (int64_t i = 0; i < before[X].rows; i++) {
        verdict->error += ((double *)after[Y].data)[i] != -((double *)before[X].data)[i];
    }
}

static assay_result right(assay_call *call)
{
    for (int64_t i = 0; i < call->arrays[X].rows; i++) {
        ((double *)call->arrays[Y].data)[i] = -((double *)call->arrays[X].data)[i];
    }
    return ASSAY_DONE;
}

static assay_result remembers(assay_call *call)
{
    static double first;
    double *y = call->arrays[Y].data;
    right(call);
    first = *y = first != 0 ? first : *y;
    return ASSAY_DONE;
}

/* Stands in for an editor that saves a file while it is in use. */
static assay_result scribbles(assay_call *call)
{
    FILE *file = fopen("scribbled", "a");
    if (file) {
        fputs("2\n", file);
        fclose(file);
    }
    return right(call);
}

static assay_result idle(assay_call *call)
{
    (void)call;
    return ASSAY_DONE;
}

#define IDLE(problem)                                                                              \
    {                                                                                              \
        sizeof(assay_variant), "idle", problem, .run = idle                                        \
    }

static const assay_variant variants[] = {
    {sizeof(assay_variant), "right", "negate", .run = right},
    {sizeof(assay_variant), "remembers", "negate", .run = remembers},
    {sizeof(assay_variant), "scribbles", "negate", .run = scribbles},
    IDLE("gf2-mul"),
    IDLE("gf256-mul"),
    IDLE("gf2-rref"),
    IDLE("gf256-rref"),
    IDLE("tridiag-eig"),
    IDLE("det"),
    IDLE("lyra2"),
    {0},
};

static const assay_axis axes[] = {{sizeof(assay_axis), "n", .preset = "3", .least = 1, .most = 9},
                                  {0}};
static const assay_family families[] = {{sizeof(assay_family), .name = "random"}, {0}};
static const assay_files files = {sizeof(assay_files), .measure = measure, .alter = alter};

static const assay_problem problems[] = {
    {sizeof(assay_problem), "negate", "", "entries/s", axes, families, .describe = describe,
     .generate = generate, .check = check, .files = &files},
    {0},
};

const assay_module assay_plugin = {
    sizeof(assay_module), ASSAY_PLUGIN_VERSION, "negate", "1", variants, problems};
