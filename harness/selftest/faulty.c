/* A plug-in with the problem y = factor·x, in doubles, and the ways to go wrong that any problem
 * has. */
#include <assay/plugin.h>

#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/prctl.h>
#include <unistd.h>

enum { X, Y };

static const char *describe(const assay_case *test_case, assay_layout *layout)
{
    const int64_t n = assay_case_value(test_case, "n").integer;
    layout->arrays[X] = (assay_array){"x", ASSAY_INPUT, 64, 1, n, .stride = 8 * n};
    layout->arrays[Y] = (assay_array){"y", ASSAY_OUTPUT, 64, 1, n, .stride = 8 * n};
    layout->work = (double)n;
    if (test_case->family && strcmp(test_case->family->name, "overstated") == 0) {
        layout->bytes = 1e12;
    }
    return NULL;
}

/* No two seeds that a run is likely to meet give the same. */
static double entry_of(uint64_t seed, int64_t i)
{
    const uint64_t rest = seed / 1009;
    return (double)(seed % 1009) + (double)i + 1 + ldexp((double)rest, -64);
}

static const char *generate(const assay_case *test_case, const assay_array *arrays, void **state)
{
    (void)state;
    if (strcmp(test_case->family->name, "endless") == 0) {
        pause();
    }
    for (int64_t i = 0; i < arrays[X].cols; i++) {
        ((double *)arrays[X].data)[i] = entry_of(test_case->seed, i);
    }
    return NULL;
}

/* A NaN is left for the harness to refuse. */
static void check(const assay_case *test_case, const assay_array *before, const assay_array *after,
                  void **state, assay_verdict *verdict)
{
    (void)state;
    snprintf(verdict->check, sizeof verdict->check, "relative");
    verdict->error = 0;
    verdict->bound = 1e-9;
    for (int64_t i = 0; i < before[X].cols && verdict->error <= verdict->bound; i++) {
        const double expected =
            assay_case_value(test_case, "factor").real * ((double *)before[X].data)[i];
        const double found = ((double *)after[Y].data)[i];
        verdict->error += fabs(found / expected - 1);
        snprintf(verdict->note, sizeof verdict->note, "y[%" PRId64 "]: expected %g, found %g", i,
                 expected, found);
    }
}

static double *y_of(const assay_call *call)
{
    return call->arrays[Y].data;
}

static assay_result right(assay_call *call)
{
    for (int64_t i = 0; i < call->arrays[X].cols; i++) {
        y_of(call)[i] =
            assay_case_value(call->of, "factor").real * ((double *)call->arrays[X].data)[i];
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
    y_of(call)[call->arrays[Y].cols] = 0;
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
    *(double *)call->arrays[X].data = 0;
    return ASSAY_DONE;
}

static assay_result overruns_input(assay_call *call)
{
    const assay_array *x = &call->arrays[X];
    changes_input(call);
    ((double *)x->data)[x->cols] = 0;
    return ASSAY_DONE;
}

/* What a row keeps between its calls. */
typedef struct {
    int calls;
    double y[];
} memory;

static assay_result remember(assay_call *call)
{
    call->state = calloc(1, sizeof(memory) + (size_t)call->arrays[Y].stride);
    return call->state ? ASSAY_DONE : ASSAY_NO_MEMORY;
}

static void forget(assay_call *call)
{
    free(call->state);
}

/* The calls so far, this one included. */
static int count_call(const assay_call *call)
{
    return ++((memory *)call->state)->calls;
}

static assay_result caches(assay_call *call)
{
    memory *kept = call->state;
    const size_t bytes = (size_t)call->arrays[Y].stride;
    if (count_call(call) == 1) {
        right(call);
        memcpy(kept->y, y_of(call), bytes);
    }
    memcpy(y_of(call), kept->y, bytes);
    return ASSAY_DONE;
}

static assay_result only_once(assay_call *call)
{
    return count_call(call) == 1 ? right(call) : idle(call);
}

static assay_result tires(assay_call *call)
{
    return count_call(call) == 6 ? idle(call) : right(call);
}

/* Stands for work that a kernel can spare itself on an input that it knows. */
static assay_result right_and_slow(assay_call *call)
{
    usleep(2000);
    return right(call);
}

static double first_entry(const assay_call *call)
{
    return *(const double *)call->arrays[X].data;
}

/* It keeps the last two answers, from row to row, and knows an input by its first entry. */
static assay_result remembers(assay_call *call)
{
    enum { KEPT = 2, MOST = 100 };
    static double keys[KEPT];
    static double answers[KEPT][MOST];
    static int next;
    const size_t bytes = (size_t)call->arrays[Y].stride;
    if (bytes > sizeof *answers) {
        return ASSAY_DECLINED;
    }
    for (int i = 0; i < KEPT; i++) {
        if (keys[i] == first_entry(call)) {
            memcpy(y_of(call), answers[i], bytes);
            return ASSAY_DONE;
        }
    }
    right_and_slow(call);
    keys[next] = first_entry(call);
    memcpy(answers[next], y_of(call), bytes);
    next = (next + 1) % KEPT;
    return ASSAY_DONE;
}

/* It computes every answer, but prepares its operand only when that has changed. */
static assay_result repacks_once(assay_call *call)
{
    double *packed = ((memory *)call->state)->y;
    const size_t bytes = (size_t)call->arrays[X].stride;
    if (memcmp(packed, call->arrays[X].data, bytes) == 0) {
        return right(call);
    }
    memcpy(packed, call->arrays[X].data, bytes);
    return right_and_slow(call);
}

/* It is ready for both inputs that the case's seed gives, without having seen them. */
static assay_result foresees(assay_call *call)
{
    const uint64_t seed = call->of->seed;
    const bool is_ready = first_entry(call) == entry_of(seed, 0) ||
                          first_entry(call) == entry_of(seed ^ 1ULL << 63, 0);
    return is_ready ? right(call) : right_and_slow(call);
}

/* The count runs on from row to row, as a race's chances do. */
static assay_result rarely_idle(assay_call *call)
{
    static int calls;
    return ++calls % 1000 ? right(call) : idle(call);
}

static assay_result reads_past(assay_call *call)
{
    const volatile double beyond = ((double *)call->arrays[X].data)[call->arrays[X].cols];
    (void)beyond;
    return right(call);
}

/* Unless the memory holds all ones, the answer is right. */
static assay_result reads_garbage(assay_call *call)
{
    volatile uint64_t *scratch = malloc(sizeof *scratch);
    // NOLINTNEXTLINE(clang-analyzer-core.UndefinedBinaryOperatorResult)
    const bool is_done = scratch && *scratch == UINT64_MAX;
    free((void *)scratch);
    return is_done ? ASSAY_DONE : right(call);
}

/* Both threads write the same values. */
static assay_result races(assay_call *call)
{
#pragma omp parallel num_threads(2)
    right(call);
    return ASSAY_DONE;
}

/* Two threads touch the same entries, in each of the orderly ways. */
static assay_result cooperates(assay_call *call)
{
#pragma omp parallel num_threads(2)
    {
#pragma omp for schedule(dynamic)
        for (int64_t i = 0; i < call->arrays[Y].cols; i++) {
            y_of(call)[i] = 0;
        }
#pragma omp critical
        right(call);
#pragma omp barrier
#pragma omp single
        for (int i = 0; i < 2; i++) {
#pragma omp task
            right(call);
#pragma omp taskwait
        }
    }
    return ASSAY_DONE;
}

static assay_result crashes(assay_call *call)
{
    (void)call;
    prctl(PR_SET_DUMPABLE, 0); /* nobody wants this core file */
    abort();
}

static assay_result hangs(assay_call *call)
{
    pause();
    return right(call);
}

static assay_result gives_up(assay_call *call)
{
    snprintf(call->note, sizeof call->note, "cannot launch \"scale<double>\"");
    return ASSAY_FAILED;
}

static assay_result declines(assay_call *call)
{
    snprintf(call->note, sizeof call->note, "not today");
    return ASSAY_DECLINED;
}

/* clang-format off */
#define KERNEL(function) {sizeof(assay_variant), #function, .run = (function)}
/* clang-format on */

static const assay_variant variants[] = {
    KERNEL(crashes),
    KERNEL(right),
    KERNEL(idle),
    KERNEL(not_a_number),
    KERNEL(overruns),
    KERNEL(underruns),
    KERNEL(changes_input),
    {sizeof(assay_variant), "in_place", .run = changes_input, .in_place = true},
    {sizeof(assay_variant), "overruns_input", .run = overruns_input, .in_place = true},
    {sizeof(assay_variant), "caches", .run = caches, .open = remember, .close = forget},
    {sizeof(assay_variant), "only_once", .run = only_once, .open = remember, .close = forget},
    {sizeof(assay_variant), "tires", .run = tires, .open = remember, .close = forget},
    KERNEL(remembers),
    {sizeof(assay_variant), "repacks_once", .run = repacks_once, .open = remember, .close = forget},
    KERNEL(foresees),
    KERNEL(rarely_idle),
    KERNEL(reads_past),
    KERNEL(reads_garbage),
    KERNEL(races),
    KERNEL(cooperates),
    KERNEL(hangs),
    KERNEL(gives_up),
    KERNEL(declines),
    {0},
};

static const assay_axis axes[] = {
    {sizeof(assay_axis), "n", "entries", ASSAY_AXIS_INTEGER, "100", 1, 1000000},
    {sizeof(assay_axis), "factor", "", ASSAY_AXIS_REAL, .preset = "0.1"},
    {0},
};

static const assay_family families[] = {
    {sizeof(assay_family), "random", .summary = ""},
    {sizeof(assay_family), "endless", .summary = "its generator hangs"},
    {sizeof(assay_family), "overstated", .summary = "it claims more bytes than any kernel moves"},
    {0},
};

static const assay_problem problems[] = {
    {sizeof(assay_problem), "scale", "", "entries/s", axes, families, variants,
     .describe = describe, .generate = generate, .check = check},
    {0},
};

const assay_module assay_plugin = {sizeof(assay_module), ASSAY_PLUGIN_VERSION, "faulty", "1",
                                   .problems = problems};
