/* The engine's paths for the GPU, against a stand-in that makes each copy as late as it may. */
#include "support/testing.h"

#include "device/gpu_transfer.h"
#include "engine/direct.h"
#include "engine/runner.h"
#include "problems/common/library.h"
#include "problems/field_mul/mul.h"
#include "problems/problems.h"
#include "support/gpu_stand_in.h"
#include "support/random.h"

#include <stdlib.h>

static void test_round_trips(void **state)
{
    (void)state;
    static const size_t sizes[] = {0, 1, GPU_STAGING_BYTES, 3 * GPU_STAGING_BYTES + 5};
    for (const size_t *size = sizes; size < sizes + sizeof sizes / sizeof *sizes; size++) {
        char *sent = allocate(*size, 1);
        char *device = allocate(*size, 1);
        char *received = allocate(*size, 1);
        random_bytes(sent, (int64_t)*size, *size, 0);
        gpu_upload(device, sent, *size);
        assert_true(memcmp(device, sent, *size) == 0);
        memset(staging, 0, sizeof staging);
        gpu_download(received, device, *size);
        assert_true(memcmp(received, sent, *size) == 0);
        free(received);
        free(device);
        free(sent);
    }
}

static assay_result open_cpu(assay_call *call)
{
    return library_open_method(call, "cpu");
}

/* The array after whose end, or in whose first byte, the variant flips a bit; or -1. */
static int spoiled;
static bool spoils_guard;

static assay_result multiply(assay_call *call)
{
    const assay_result result = gf256_mul_variants->run(call);
    if (spoiled >= 0) {
        const assay_array *array = &call->arrays[spoiled];
        ((uint8_t *)array->data)[spoils_guard ? array->rows * array->stride : 0] ^= 1;
    }
    return result;
}

static assay_variant variant_in(assay_memory memory)
{
    return (assay_variant){sizeof(assay_variant), "stand-in",      .memory = memory,
                           .open = open_cpu,      .run = multiply, .close = library_close};
}

static const outcome *run_row(assay_memory memory, int array, bool in_guard)
{
    static outcome result;
    const assay_variant variant = variant_in(memory);
    planned_case planned = {.limits = {.budget = 10, .samples = 3, .rounds = 1},
                            .rows = &(planned_row){&variant, .threads = 1},
                            .row_count = 1};
    failure why;
    assert_true(case_parse(&planned.test_case, &gf256_mul_problem, NULL,
                           "m=3 k=5 n=70 family=random", &why));
    spoiled = array;
    spoils_guard = in_guard;
    gpu_allocations = 0;
    memset(&result, 0, sizeof result);
    assert_true(
        runner_run_case(&planned, (round_settings){true, 1, .beat = &(heartbeat){0}}, &result));
    return &result;
}

static void test_faults_are_found_in_either_memory(void **state)
{
    (void)state;
    for (assay_memory memory = ASSAY_MEMORY_CUDA; memory <= ASSAY_MEMORY_PAGEABLE; memory++) {
        assert_contains(run_row(memory, MUL_B, false)->verdict.note,
                        "changed row 0 of its input B");
        assert_contains(run_row(memory, MUL_A, true)->verdict.note, "past the end of row 2 of A");
        assert_contains(run_row(memory, MUL_C, true)->verdict.note, "past the end of row 2 of C");
        assert_contains(run_row(memory, MUL_C, false)->verdict.note, "C[0][0]: expected");
    }
}

static void test_pageable_rows_make_their_own_transfers(void **state)
{
    (void)state;
    const outcome *row = run_row(ASSAY_MEMORY_CUDA, -1, false);
    assert_true(row->status == ROW_PASS && row->transfer_seconds > 0 && gpu_allocations > 0);
    row = run_row(ASSAY_MEMORY_PAGEABLE, -1, false);
    assert_true(row->status == ROW_PASS && row->transfer_seconds == 0 && gpu_allocations == 0);
    assert_true(row->seconds[0] >= gpu_marked_seconds());
}

/* What `assay run` gives: from the host, and from the GPU with and without a check. */
static void test_an_answer_returns_from_the_gpu(void **state)
{
    (void)state;
    problem_case test_case;
    failure why;
    assert_true(case_parse(&test_case, &gf256_mul_problem, NULL, "n=3 family=random", &why));
    spoiled = -1;
    uint8_t products[3][9] = {0};
    for (int i = 0; i < 3; i++) {
        assay_layout answer = test_case.layout;
        answer.arrays[MUL_C].data = products[i];
        const assay_variant placed = variant_in(i ? ASSAY_MEMORY_CUDA : ASSAY_MEMORY_HOST);
        assert_true(direct_run(&test_case, default_row(&placed),
                               (fixture_mode){.unchecked = i == 2}, answer.arrays, NULL, &why));
        assert_memory_equal(products[i], products[0], sizeof *products);
    }
    assert_memory_not_equal(products[0], (uint8_t[9]){0}, sizeof *products);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_round_trips),
        cmocka_unit_test(test_an_answer_returns_from_the_gpu),
        cmocka_unit_test(test_faults_are_found_in_either_memory),
        cmocka_unit_test(test_pageable_rows_make_their_own_transfers),
    };
    return RUN_TESTS(tests, NULL, NULL);
}
