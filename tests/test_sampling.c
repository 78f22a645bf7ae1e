/* The sampling rule, interleaving and cache flushing. The linker hands the engine this file's clock
 * and flush, and time passes only when a kernel or a flush says so. */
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
} world;

static void record(char event)
{
    assert_true(strlen(world.log) + 1 < sizeof world.log);
    world.log[strlen(world.log)] = event;
}

int __wrap_clock_gettime(clockid_t clock, struct timespec *now);
void __wrap_host_flush_cache(const void *data, size_t bytes);
bool __wrap_nvml_is_throttled(void);
double __wrap_nvml_joules(void);

/* It moves ten times a second. */
double __wrap_nvml_joules(void)
{
    return world.watts * floor((double)world.now / 1e8) / 10;
}

/* On a machine with a GPU, asking would start CUDA on a clock that stands still. */
bool __wrap_nvml_is_throttled(void)
{
    return false;
}

int __wrap_clock_gettime(clockid_t clock, struct timespec *now)
{
    const int64_t time = world.now - (clock == CLOCK_THREAD_CPUTIME_ID ? world.stolen : 0);
    *now = (struct timespec){time / 1000000000, time % 1000000000};
    return 0;
}

void __wrap_host_flush_cache(const void *data, size_t bytes)
{
    record('F');
    world.now += world.flush_time;
    world.flushed = data;
    world.flushed_bytes = bytes;
}

/* ---- A problem whose answer is its seed's top bit, which tells the two inputs apart ---- */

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
    world.now += world.input_time;
    world.inputs_made++;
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
    const size_t events = strlen(world.log);
    for (int i = 0; i < 2 && events && world.log[events - 1] == 'F'; i++) {
        assert_in_range((const char *)call->arrays[i].data - world.flushed, 0,
                        world.flushed_bytes - 1);
    }
    record(*call->variant->name);
    if (world.calls < 64 && world.preempted >> world.calls & 1) {
        world.now += (int64_t)8 * MILLISECOND;
        world.stolen += (int64_t)8 * MILLISECOND;
    }
    const kernel *self = (const kernel *)call->variant;
    const int milliseconds = self->milliseconds[input] + world.calls % 2 * self->odd_calls_lose;
    world.now += (int64_t)(milliseconds * (1 + world.drift * world.calls++) * MILLISECOND);
    if (self->waits) {
        gpu_wait();
    }
    *byte_of(&call->arrays[1]) =
        input ^ (self->last_right_call && world.calls > self->last_right_call);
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
    memset(world.log, 0, sizeof world.log);
    gpu_flushes = gpu_resets = world.inputs_made = 0;
    do {
        assert_true(runner_run_case(
            &planned, (round_settings){timed, 1, &(heartbeat){0}, world.watts != 0}, rows));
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

static int reset_world(void **state)
{
    (void)state;
    memset(&world, 0, sizeof world);
    return 0;
}

/* ---- Tests ---- */

static void sampling_ends_when_the_median_is_known(void **state)
{
    (void)state;
    assert_int_equal(samples_of(taking("a", 2, 2), (sampling){.budget = 1, .rounds = 1}), 12);
    assert_int_equal(rows->calls, WARM_UPS + 1 + 12);
    assert_near("a", rows->seconds[11], 2e-3, 1e-9);
    /* The interval reaches from one time to the other: 0.5% each way, and then 1.5%. */
    assert_int_equal(samples_of(uneven(100, 1), (sampling){.budget = 1e3, .rounds = 1}), 12);
    assert_int_equal(samples_of(uneven(100, 3), (sampling){.budget = 1e3, .rounds = 1}), 1000);
}

static void sampling_ends_at_the_budget(void **state)
{
    (void)state;
    assert_int_equal(samples_of(uneven(1, 2), (sampling){.budget = 0.0995, .rounds = 1}), 50);
    assert_int_equal(samples_of(uneven(1, 2), (sampling){.budget = 0.0995, .rounds = 5}), 50);
    /* So slow a row gets one call to warm up. */
    assert_int_equal(samples_of(taking("a", 900, 900), (sampling){.budget = 0.5}), 3);
    assert_string_equal(world.log, "aaaa|aa");
}

static void a_count_of_samples_is_kept(void **state)
{
    (void)state;
    assert_int_equal(samples_of(taking("a", 1, 1), (sampling){.budget = 1, .samples = 40}), 40);
    assert_int_equal(rows->rounds, 6);
    assert_int_equal(samples_of(taking("a", 1, 1), (sampling){.budget = 1, .samples = 2}), 2);
    assert_int_equal(rows->rounds, 2);
    assert_int_equal(samples_of(taking("a", 900, 100), (sampling){.budget = 0.5, .samples = 7}), 7);
}

static void rounds_are_alike_and_as_many_as_are_cheap(void **state)
{
    (void)state;
    assert_int_equal(samples_of(taking("a", 1, 1), (sampling){.budget = 0.5}), 6 * 5);
    for (int i = 0; i < 6 * 5; i++) {
        assert_int_equal(rows->marks[i].round, i / 5);
    }
    assert_int_equal(world.inputs_made, 6 + 1);
    static const int milliseconds_and_rounds[][2] = {{50, 6}, {200, 3}, {900, 2}, {1100, 1}};
    for (int i = 0; i < 4; i++) {
        world.input_time = (int64_t)milliseconds_and_rounds[i][0] * MILLISECOND;
        assert_in_range(samples_of(taking("a", 1, 1), (sampling){.budget = 0.5}), 12, 30);
        assert_int_equal(rows->rounds, milliseconds_and_rounds[i][1]);
    }
    samples_of(taking("a", 1, 1), (sampling){.budget = 0.5, .rounds = 9});
    assert_int_equal(rows->rounds, 9);
}

static void rows_take_turns(void **state)
{
    (void)state;
    const kernel kernels[] = {taking("a", 1, 1), taking("b", 30, 30), taking("c", 1, 1)};
    run_case(true, families, (sampling){.budget = 0.1, .rounds = 2}, kernels, 3);
    assert_string_equal(world.log, "aaaaabbccccc"
                                   "abcabcacacacac|"
                                   "aaaabcccc"
                                   "abcabcacacacac");
}

/* One row after the other would make b a fifth slower than a. */
static void drift_hits_the_rows_alike(void **state)
{
    (void)state;
    const kernel kernels[] = {taking("a", 1, 1), taking("b", 1, 1)};
    world.drift = 0.01;
    run_case(true, families, (sampling){.budget = 1, .samples = 20}, kernels, 2);
    for (int i = 0; i < 20; i++) {
        assert_near("b over a", rows[1].seconds[i] / rows[0].seconds[i], 1, world.drift);
    }
    assert_true(rows[0].seconds[19] > 1.3 * rows[0].seconds[0]);
}

static void a_row_that_is_slower_on_fresh_inputs_gets_that_time(void **state)
{
    (void)state;
    const kernel kernels[] = {taking("a", 10, 15), taking("b", 10, 12)};
    run_case(true, families, (sampling){.budget = 1, .rounds = 2}, kernels, 2);
    assert_int_equal(rows[0].sample_count, MAX_FRESH_CALLS);
    assert_near("a", rows[0].seconds[0], 15e-3, 1e-9);
    assert_near("a", rows[0].repeated_seconds, 10e-3, 1e-9);
    assert_near("b", rows[1].seconds[0], 10e-3, 1e-9);
    assert_true(rows[1].repeated_seconds == 0);
    /* Each round makes the case's own input, and each fresh call gets another. */
    assert_int_equal(world.inputs_made, 2 * MAX_FRESH_CALLS + 1);
}

/* The first fresh call is slowed by chance, and the later ones by the machine. */
static void a_machine_that_slows_down_makes_no_row_suspect(void **state)
{
    (void)state;
    world.preempted = 1 << WARM_UPS;
    world.drift = 0.06;
    samples_of(taking("a", 4, 4), (sampling){.budget = 1, .samples = 3, .rounds = 1});
    assert_int_equal(rows->fresh_count, 2);
    assert_true(rows->repeated_seconds == 0);
}

/* It can be fresh to only one plug-in's row in a process, so the second has to wait for a round. */
static void only_a_users_own_data_is_timed(void **state)
{
    (void)state;
    const kernel kernels[] = {taking("a", 1, 50), taking("b", 1, 50)};
    run_case(true, NULL, (sampling){.budget = 0.1, .samples = 2, .rounds = 1}, kernels, 2);
    assert_string_equal(world.log, "aababab|bbbbbb");
    for (int i = 0; i < 2; i++) {
        assert_near("a", rows[0].seconds[i], 1e-3, 1e-9);
        assert_near("fresh", rows[i].fresh_seconds[0], 1e-3, 1e-9);
    }
}

static void a_disturbed_sample_is_taken_again(void **state)
{
    (void)state;
    world.preempted = 3 << (WARM_UPS + 2);
    assert_int_equal(samples_of(taking("a", 4, 4), (sampling){1, .samples = 5, .rounds = 1}), 5);
    assert_int_equal(rows->calls, WARM_UPS + 1 + 5 + 2);
    assert_int_equal(rows->disturbances, 2);
    for (int i = 0; i < 5; i++) {
        assert_near("a", rows->seconds[i], 4e-3, 1e-9);
        assert_false(rows->marks[i].disturbed);
    }
}

static void a_sample_that_is_always_disturbed_says_so(void **state)
{
    (void)state;
    world.preempted = UINT64_MAX;
    samples_of(taking("a", 4, 4), (sampling){.budget = 1, .samples = 3});
    assert_int_equal(rows->disturbances, 3 * 4);
    assert_true(rows->marks[0].disturbed && rows->marks[2].disturbed);
    /* Retakes end when they have used up the budget. */
    world.calls = 0;
    samples_of(taking("a", 4, 4), (sampling){.budget = 0.04, .samples = 10, .rounds = 1});
    assert_int_equal(rows->disturbances, 10 + 4);
}

static void a_variant_that_waits_for_the_gpu_has_no_device_time(void **state)
{
    (void)state;
    kernel kernels[] = {taking("g", 1, 1), taking("w", 1, 1), taking("h", 1, 1)};
    kernels[0].variant.memory = kernels[1].variant.memory = ASSAY_MEMORY_CUDA;
    kernels[1].waits = true;
    run_case(true, families, (sampling){.budget = 100, .samples = 1}, kernels, 3);
    assert_int_equal(rows[0].device_count, 5);
    assert_int_equal(rows[1].device_count + rows[2].device_count, 0);
    assert_int_equal(gpu_resets, rows[0].calls + rows[1].calls);
}

static void energy_comes_from_one_loop_whose_answer_is_checked(void **state)
{
    (void)state;
    kernel kernels[] = {taking("g", 4, 4), taking("h", 4, 4)};
    kernels[0].variant.memory = ASSAY_MEMORY_CUDA;
    const sampling twice = {.budget = 0.1, .samples = 2};
    world.watts = 300;
    run_case(true, families, twice, kernels, 2);
    assert_near("g", rows[0].joules, 1.2, 0.03);
    assert_near("g", rows[0].watts, 300, 8);
    assert_in_range(rows[0].calls, 1300 / 4, 1700 / 4);
    assert_contains(rows[1].no_energy, "only a GPU's");

    kernels->last_right_call = world.calls + 200;
    run_case(true, families, twice, kernels, 1);

    kernels->last_right_call = 0;
    world.watts = NAN;
    run_case(true, families, twice, kernels, 1);
    assert_true(rows->joules == 0);
    assert_contains(rows->no_energy, "no energy counter");
}

static void a_verification_repeats_what_is_cheap(void **state)
{
    (void)state;
    kernel kernels[] = {taking("a", 1, 1), taking("b", 60, 60), taking("p", 1, 1)};
    kernels[2].variant.role = ASSAY_ROLE_PEER;
    run_case(false, families, (sampling){.repeat_seconds = 0.05}, kernels, 3);
    assert_int_equal(rows[0].calls, 2 + 49);
    assert_int_equal(rows[1].calls, 2);
    assert_int_equal(rows[2].calls, 2);
}

static void a_cold_call_follows_a_flush_that_is_not_timed(void **state)
{
    (void)state;
    kernel kernels[] = {taking("c", 10, 10), taking("w", 10, 10)};
    kernels[0].warm = false;
    world.flush_time = 15 * MILLISECOND;
    run_case(true, families, (sampling){.budget = 0.1, .samples = 2, .rounds = 1}, kernels, 2);
    assert_string_equal(world.log, "FcFcww"
                                   "FcwFcw");
    assert_near("c", rows[0].seconds[1], 10e-3, 1e-9);
    assert_int_equal(gpu_flushes, 0);
    /* It counts towards the budget, though. */
    assert_int_equal(samples_of(kernels[0], (sampling){.budget = 0.12, .rounds = 1}), 5);
    run_case(false, families, (sampling){.budget = 1}, kernels, 2);
    assert_string_equal(world.log, "ccww");
}

/* Each row is warmed up, given a fresh input and sampled; `g` is then timed behind a gate. */
static void each_device_goes_in_turn_with_its_own_flush(void **state)
{
    (void)state;
    kernel kernels[] = {taking("h", 10, 10), taking("p", 10, 10), taking("g", 10, 10)};
    kernels[1].variant.memory = ASSAY_MEMORY_PAGEABLE;
    kernels[2].variant.memory = ASSAY_MEMORY_CUDA;
    const sampling once = {.budget = 0.1, .samples = 1};
    run_case(true, families, once, kernels, 3);
    assert_string_equal(world.log, "ggggppphhh");
    assert_int_equal(gpu_flushes, 0);
    for (int i = 0; i < 3; i++) {
        kernels[i].warm = false;
    }
    run_case(true, families, once, kernels, 3);
    assert_string_equal(world.log, "gggg"
                                   "FpFpFp"
                                   "FhFhFh");
    assert_int_equal(gpu_flushes, 4 + 3);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_setup(sampling_ends_when_the_median_is_known, reset_world),
        cmocka_unit_test_setup(sampling_ends_at_the_budget, reset_world),
        cmocka_unit_test_setup(a_count_of_samples_is_kept, reset_world),
        cmocka_unit_test_setup(rounds_are_alike_and_as_many_as_are_cheap, reset_world),
        cmocka_unit_test_setup(a_row_that_is_slower_on_fresh_inputs_gets_that_time, reset_world),
        cmocka_unit_test_setup(a_machine_that_slows_down_makes_no_row_suspect, reset_world),
        cmocka_unit_test_setup(a_variant_that_waits_for_the_gpu_has_no_device_time, reset_world),
        cmocka_unit_test_setup(rows_take_turns, reset_world),
        cmocka_unit_test_setup(drift_hits_the_rows_alike, reset_world),
        cmocka_unit_test_setup(only_a_users_own_data_is_timed, reset_world),
        cmocka_unit_test_setup(a_disturbed_sample_is_taken_again, reset_world),
        cmocka_unit_test_setup(a_sample_that_is_always_disturbed_says_so, reset_world),
        cmocka_unit_test_setup(energy_comes_from_one_loop_whose_answer_is_checked, reset_world),
        cmocka_unit_test_setup(a_verification_repeats_what_is_cheap, reset_world),
        cmocka_unit_test_setup(a_cold_call_follows_a_flush_that_is_not_timed, reset_world),
        cmocka_unit_test_setup(each_device_goes_in_turn_with_its_own_flush, reset_world),
    };
    return cmocka_run_group_tests(tests, NULL, NULL) != 0;
}
