/* The sampling rule, interleaving and cache flushing, on a simulated clock. */
#include "support/simulation.h"
#include "support/testing.h"

#include <math.h>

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
    assert_string_equal(simulation.log, "aaaa|aa");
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
    assert_int_equal(simulation.inputs_made, 6 + 1);
    static const int milliseconds_and_rounds[][2] = {{50, 6}, {200, 3}, {900, 2}, {1100, 1}};
    for (int i = 0; i < 4; i++) {
        simulation.input_time = (int64_t)milliseconds_and_rounds[i][0] * MILLISECOND;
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
    assert_string_equal(simulation.log, "aaaaabbccccc"
                                        "abcabcacacacac|"
                                        "aaaabcccc"
                                        "abcabcacacacac");
}

/* One row after the other would make b a fifth slower than a. */
static void drift_hits_the_rows_alike(void **state)
{
    (void)state;
    const kernel kernels[] = {taking("a", 1, 1), taking("b", 1, 1)};
    simulation.drift = 0.01;
    run_case(true, families, (sampling){.budget = 1, .samples = 20}, kernels, 2);
    for (int i = 0; i < 20; i++) {
        assert_near("b over a", rows[1].seconds[i] / rows[0].seconds[i], 1, simulation.drift);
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
    assert_int_equal(simulation.inputs_made, 2 * MAX_FRESH_CALLS + 1);
}

/* The first fresh call is slowed by chance, and the later ones by the machine. */
static void a_machine_that_slows_down_makes_no_row_suspect(void **state)
{
    (void)state;
    simulation.preempted = 1 << WARM_UPS;
    simulation.drift = 0.06;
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
    assert_string_equal(simulation.log, "aababab|bbbbbb");
    for (int i = 0; i < 2; i++) {
        assert_near("a", rows[0].seconds[i], 1e-3, 1e-9);
        assert_near("fresh", rows[i].fresh_seconds[0], 1e-3, 1e-9);
    }
}

static void a_disturbed_sample_is_taken_again(void **state)
{
    (void)state;
    simulation.preempted = 3 << (WARM_UPS + 2);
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
    simulation.preempted = UINT64_MAX;
    samples_of(taking("a", 4, 4), (sampling){.budget = 1, .samples = 3});
    assert_int_equal(rows->disturbances, 3 * 4);
    assert_true(rows->marks[0].disturbed && rows->marks[2].disturbed);
    /* Retakes end when they have used up the budget. */
    simulation.calls = 0;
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
    simulation.watts = 300;
    run_case(true, families, twice, kernels, 2);
    assert_near("g", rows[0].joules, 1.2, 0.03);
    assert_near("g", rows[0].watts, 300, 8);
    assert_in_range(rows[0].calls, 1300 / 4, 1700 / 4);
    assert_contains(rows[1].no_energy, "only a GPU's");

    kernels->last_right_call = simulation.calls + 200;
    run_case(true, families, twice, kernels, 1);

    kernels->last_right_call = 0;
    simulation.watts = NAN;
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
    simulation.flush_time = 15 * MILLISECOND;
    run_case(true, families, (sampling){.budget = 0.1, .samples = 2, .rounds = 1}, kernels, 2);
    assert_string_equal(simulation.log, "FcFcww"
                                        "FcwFcw");
    assert_near("c", rows[0].seconds[1], 10e-3, 1e-9);
    assert_int_equal(gpu_flushes, 0);
    /* It counts towards the budget, though. */
    assert_int_equal(samples_of(kernels[0], (sampling){.budget = 0.12, .rounds = 1}), 5);
    run_case(false, families, (sampling){.budget = 1}, kernels, 2);
    assert_string_equal(simulation.log, "ccww");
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
    assert_string_equal(simulation.log, "ggggppphhh");
    assert_int_equal(gpu_flushes, 0);
    for (int i = 0; i < 3; i++) {
        kernels[i].warm = false;
    }
    run_case(true, families, once, kernels, 3);
    assert_string_equal(simulation.log, "gggg"
                                        "FpFpFp"
                                        "FhFhFh");
    assert_int_equal(gpu_flushes, 4 + 3);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_setup(sampling_ends_when_the_median_is_known, reset_simulation),
        cmocka_unit_test_setup(sampling_ends_at_the_budget, reset_simulation),
        cmocka_unit_test_setup(a_count_of_samples_is_kept, reset_simulation),
        cmocka_unit_test_setup(rounds_are_alike_and_as_many_as_are_cheap, reset_simulation),
        cmocka_unit_test_setup(a_row_that_is_slower_on_fresh_inputs_gets_that_time,
                               reset_simulation),
        cmocka_unit_test_setup(a_machine_that_slows_down_makes_no_row_suspect, reset_simulation),
        cmocka_unit_test_setup(a_variant_that_waits_for_the_gpu_has_no_device_time,
                               reset_simulation),
        cmocka_unit_test_setup(rows_take_turns, reset_simulation),
        cmocka_unit_test_setup(drift_hits_the_rows_alike, reset_simulation),
        cmocka_unit_test_setup(only_a_users_own_data_is_timed, reset_simulation),
        cmocka_unit_test_setup(a_disturbed_sample_is_taken_again, reset_simulation),
        cmocka_unit_test_setup(a_sample_that_is_always_disturbed_says_so, reset_simulation),
        cmocka_unit_test_setup(energy_comes_from_one_loop_whose_answer_is_checked,
                               reset_simulation),
        cmocka_unit_test_setup(a_verification_repeats_what_is_cheap, reset_simulation),
        cmocka_unit_test_setup(a_cold_call_follows_a_flush_that_is_not_timed, reset_simulation),
        cmocka_unit_test_setup(each_device_goes_in_turn_with_its_own_flush, reset_simulation),
    };
    return RUN_TESTS(tests, NULL, NULL);
}
