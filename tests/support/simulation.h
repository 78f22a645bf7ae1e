/* Runs the engine on made-up kernels and a simulated clock, for the one file of a test that
 * includes it. The linker hands the engine the clock and the cache flush that are here, so time
 * passes only when a kernel, a generator or a flush says so. */
#pragma once

#include "support/testing.h"

#include "engine/fresh.h"
#include "engine/runner.h"
#include "engine/sampling.h"
#include "support/gpu_stand_in.h"

#include <math.h>
#include <time.h>

enum { MAX_ROWS = 3, WARM_UPS = 4, MILLISECOND = 1000000 };

static struct {
    int64_t now;        /* in nanoseconds */
    int64_t flush_time; /* likewise */
    int64_t input_time; /* likewise */
    int inputs_made;
    int64_t stolen;     /* likewise: how long another process has had the core */
    uint64_t preempted; /* bit i is set if call i loses 8 ms so */
    double drift;       /* the share by which each call slows all later ones */
    int calls;          /* of all kernels */
    char log[4096]; /* a kernel's name for each call, F for each flush of the host's caches, and |
                       between rounds */
    const char *flushed;
    size_t flushed_bytes;
    double watts; /* NaN without a counter; energy is asked for unless it is 0 */
} simulation;

static void record(char event)
{
    assert_true(strlen(simulation.log) + 1 < sizeof simulation.log);
    simulation.log[strlen(simulation.log)] = event;
}

int __wrap_clock_gettime(clockid_t clock, struct timespec *now);
void __wrap_host_flush_cache(const void *data, size_t bytes);
bool __wrap_nvml_is_throttled(void);
double __wrap_nvml_joules(void);

// NOLINTBEGIN(misc-definitions-in-headers)
/* It moves ten times a second. */
double __wrap_nvml_joules(void)
{
    return simulation.watts * floor((double)simulation.now / 1e8) / 10;
}

/* On a machine with a GPU, asking would start CUDA on a clock that stands still. */
bool __wrap_nvml_is_throttled(void)
{
    return false;
}

int __wrap_clock_gettime(clockid_t clock, struct timespec *now)
{
    const int64_t time =
        simulation.now - (clock == CLOCK_THREAD_CPUTIME_ID ? simulation.stolen : 0);
    *now = (struct timespec){time / 1000000000, time % 1000000000};
    return 0;
}

void __wrap_host_flush_cache(const void *data, size_t bytes)
{
    record('F');
    simulation.now += simulation.flush_time;
    simulation.flushed = data;
    simulation.flushed_bytes = bytes;
}
// NOLINTEND(misc-definitions-in-headers)

/* A problem whose answer is its seed's top bit, which tells the two inputs apart. */
static const char *describe(const assay_case *test_case, assay_layout *layout)
{
    (void)test_case;
    layout->arrays[0] = (assay_array){"x", ASSAY_INPUT, 8, 1, 1, .stride = 1};
    layout->arrays[1] = (assay_array){"y", ASSAY_OUTPUT, 8, 1, 1, .stride = 1};
    return NULL;
}

static uint8_t *byte_of(const assay_array *array)
{
    return array->data;
}

static const char *generate(const assay_case *test_case, const assay_array *arrays, void **state)
{
    (void)state;
    *byte_of(&arrays[0]) = (uint8_t)(test_case->seed >> 63);
    simulation.now += simulation.input_time;
    simulation.inputs_made++;
    return NULL;
}

static void alter(const assay_case *test_case, const assay_array *arrays)
{
    (void)test_case;
    *byte_of(&arrays[0]) = 1;
}

static void check(const assay_case *test_case, const assay_array *before, const assay_array *after,
                  void **state, assay_verdict *verdict)
{
    (void)test_case, (void)state;
    verdict->error = *byte_of(&before[0]) != *byte_of(&after[1]);
}

static const assay_axis axes[] = {{sizeof(assay_axis), "n", .preset = "0"}, {0}};
static const assay_family families[] = {{sizeof(assay_family), .name = "bit"}, {0}};
static const assay_files files = {sizeof(assay_files), .alter = alter};
static const assay_problem problem = {sizeof problem,       "copy",
                                      .axes = axes,         .families = families,
                                      .describe = describe, .generate = generate,
                                      .check = check,       .files = &files};

typedef struct {
    assay_variant variant;
    int milliseconds[2]; /* on each input */
    bool warm;
    int odd_calls_lose;  /* milliseconds */
    bool waits;          /* for the GPU */
    int last_right_call; /* 0 if all are right */
} kernel;

static assay_result run(assay_call *call)
{
    const uint8_t input = *byte_of(&call->arrays[0]);
    const size_t events = strlen(simulation.log);
    for (int i = 0; i < 2 && events && simulation.log[events - 1] == 'F'; i++) {
        assert_in_range((const char *)call->arrays[i].data - simulation.flushed, 0,
                        simulation.flushed_bytes - 1);
    }
    record(*call->variant->name);
    if (simulation.calls < 64 && simulation.preempted >> simulation.calls & 1) {
        simulation.now += (int64_t)8 * MILLISECOND;
        simulation.stolen += (int64_t)8 * MILLISECOND;
    }
    const kernel *self = (const kernel *)call->variant;
    const int milliseconds =
        self->milliseconds[input] + simulation.calls % 2 * self->odd_calls_lose;
    simulation.now +=
        (int64_t)(milliseconds * (1 + simulation.drift * simulation.calls++) * MILLISECOND);
    if (self->waits) {
        gpu_wait();
    }
    *byte_of(&call->arrays[1]) =
        input ^ (self->last_right_call && simulation.calls > self->last_right_call);
    return ASSAY_DONE;
}

static kernel taking(const char *name, int first, int second)
{
    return (kernel){{sizeof(assay_variant), name, .run = run}, {first, second}, .warm = true};
}

static kernel uneven(int milliseconds, int odd_calls_lose)
{
    kernel one = taking("a", milliseconds, milliseconds);
    one.odd_calls_lose = odd_calls_lose;
    return one;
}

static outcome rows[MAX_ROWS];

static bool begin_next_round(size_t count)
{
    bool any = false;
    for (outcome *row = rows; row < rows + count; row++) {
        if (row->status == ROW_PASS && row->sample_count > 0 &&
            (sampling_wants_round(row) || fresh_wants_call(row))) {
            row->status = ROW_PENDING;
            any = true;
        }
    }
    if (any) {
        record('|');
    }
    return any;
}

static void run_case(bool timed, const assay_family *family, sampling limits, const kernel *kernels,
                     size_t count)
{
    planned_row planned_rows[MAX_ROWS];
    for (size_t i = 0; i < count; i++) {
        planned_rows[i] =
            (planned_row){&kernels[i].variant, 1, .warm = kernels[i].warm,
                          .from_plugin = kernels[i].variant.role == ASSAY_ROLE_PLUGIN};
    }
    planned_case planned = {.limits = limits, .rows = planned_rows, .row_count = count};
    assert_true(case_default(&planned.test_case, &problem, family, &(failure){0}));
    memset(rows, 0, sizeof rows);
    memset(simulation.log, 0, sizeof simulation.log);
    gpu_flushes = gpu_resets = simulation.inputs_made = 0;
    do {
        assert_true(runner_run_case(
            &planned, (round_settings){timed, 1, &(heartbeat){0}, simulation.watts != 0}, rows));
    } while (begin_next_round(count));
    for (size_t i = 0; i < count; i++) {
        assert_int_equal(rows[i].status, kernels[i].last_right_call ? ROW_FAIL : ROW_PASS);
        fresh_conclude(&rows[i], limits);
    }
}

static size_t samples_of(kernel one, sampling limits)
{
    run_case(true, families, limits, &one, 1);
    return rows->sample_count;
}

static int reset_simulation(void **state)
{
    (void)state;
    memset(&simulation, 0, sizeof simulation);
    return 0;
}
