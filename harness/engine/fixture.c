#include "engine/fixture.h"

#include "device/gpu.h"
#include "device/gpu_transfer.h"
#include "device/host.h"
#include "engine/input_source.h"
#include "engine/verdict.h"
#include "plan/catalog.h"
#include "support/clock.h"

#include <math.h>
#include <stdio.h>

enum { HOST = ASSAY_MEMORY_HOST, CUDA = ASSAY_MEMORY_CUDA };

/* The second input's seed differs from the first's in this bit, which no user's seed has. */
static const uint64_t SECOND_SEED_BIT = UINT64_C(1) << 63;

static void free_on_gpu(void *data, size_t bytes)
{
    (void)bytes;
    gpu_free(data);
}

static const struct {
    void *(*allocate)(size_t bytes);
    void (*free)(void *data, size_t bytes);
    void (*copy)(void *to, const void *from, size_t bytes);
    void (*download)(void *to, const void *from, size_t bytes); /* has ended on return */
    bool (*equal)(const void *a, const void *b, size_t bytes);
} memories[MEMORIES] = {
    [HOST] = {host_allocate, host_free, host_copy, host_copy, host_equal},
    [CUDA] = {gpu_allocate, free_on_gpu, gpu_copy, gpu_download, gpu_equal},
};

static size_t output_bytes(const fixture *b)
{
    return b->map.bytes - b->map.fixed_bytes;
}

double fixture_host_bytes(const problem_case *test_case)
{
    /* Both inputs, the working copy, and as much again for answers and references. */
    return 2 * (INPUTS + 1) * case_bytes(test_case);
}

static bool make_inputs(fixture *b, const input_source *source, failure *why)
{
    const problem_case *test_case = b->test_case;
    b->work[HOST] = host_allocate(b->map.bytes);
    for (int i = 0; i < INPUTS; i++) {
        fixture_input *input = &b->inputs[i];
        input->test_case = case_view(test_case);
        input->test_case.seed ^= i ? SECOND_SEED_BIT : 0;
        input->pristine[HOST] = host_allocate(b->map.bytes);
        if (!input->pristine[HOST] || !b->work[HOST]) {
            return fail(why, EXIT_MACHINE_LACKS, "no memory for %.3g GB of arrays",
                        case_bytes(test_case) / 1e9);
        }
        assay_array arrays[ASSAY_MAX_ARRAYS];
        arena_arrays(arrays, &b->map, input->pristine[HOST]);
        if (!input_source_fill(source, &input->test_case, i > 0, arrays, &input->state, why)) {
            return false;
        }
        arena_poison(&b->map, input->pristine[HOST], i);
    }
    return true;
}

bool fixture_open(fixture *b, const problem_case *test_case, failure *why)
{
    *b = (fixture){.test_case = test_case, .map = arena_map_of(&test_case->layout)};
    input_source source;
    const bool fine = input_source_open(&source, test_case, why) && make_inputs(b, &source, why);
    input_source_close(&source);
    return fine;
}

static void release(int memory, uint8_t **block, size_t bytes)
{
    if (*block) {
        memories[memory].free(*block, bytes);
        *block = NULL;
    }
}

static void release_memory(fixture *b, int memory)
{
    release(memory, &b->work[memory], b->map.bytes);
    for (fixture_input *input = b->inputs; input < b->inputs + INPUTS; input++) {
        release(memory, &input->pristine[memory], b->map.bytes);
        for (int i = 0; i < input->accepted_count[memory]; i++) {
            release(memory, &input->accepted[memory][i].outputs, output_bytes(b));
        }
    }
}

void fixture_close(fixture *b)
{
    for (int i = 0; i < INPUTS; i++) {
        if (b->inputs[i].state && b->test_case->problem->release) {
            b->test_case->problem->release(b->inputs[i].state);
        }
    }
    release_memory(b, HOST);
    release_memory(b, CUDA);
}

bool fixture_upload(fixture *b, const assay_variant *variant)
{
    if (b->work[variant_memory(variant)]) {
        return true;
    }
    b->work[CUDA] = gpu_allocate(b->map.bytes);
    for (fixture_input *input = b->inputs; input < b->inputs + INPUTS; input++) {
        input->pristine[CUDA] = gpu_allocate(b->map.bytes);
        if (!input->pristine[CUDA] || !b->work[CUDA]) {
            release_memory(b, CUDA);
            return false;
        }
        gpu_upload(input->pristine[CUDA], input->pristine[HOST], b->map.bytes);
    }
    return true;
}

void fixture_restore(fixture *b, const assay_variant *variant, int input, bool warm,
                     assay_array *arrays)
{
    const assay_memory memory = variant_memory(variant);
    memories[memory].copy(b->work[memory], b->inputs[input].pristine[memory], b->map.bytes);
    if (!warm && variant_device(variant) == ASSAY_MEMORY_CUDA) {
        gpu_flush_cache();
    }
    if (!warm && memory == ASSAY_MEMORY_HOST) {
        host_flush_cache(b->work[HOST], b->map.bytes);
    }
    arena_arrays(arrays, &b->map, b->work[memory]);
}

static const char GUARD_CHECK[] = "guard";

static assay_verdict judge_on_host(fixture *b, fixture_input *input, bool inputs_kept)
{
    assay_verdict verdict = verdict_unchecked();
    if (!arena_is_intact(&b->map, input->pristine[HOST], b->work[HOST], inputs_kept,
                         verdict.note)) {
        snprintf(verdict.check, sizeof verdict.check, "%s", GUARD_CHECK);
        verdict.error = 1;
        return verdict;
    }
    assay_array before[ASSAY_MAX_ARRAYS];
    assay_array after[ASSAY_MAX_ARRAYS];
    arena_arrays(before, &b->map, input->pristine[HOST]);
    arena_arrays(after, &b->map, b->work[HOST]);
    /* The inputs are unchanged, so those on the GPU need not have been fetched. */
    for (int i = 0; i < ASSAY_MAX_ARRAYS; i++) {
        after[i] = after[i].use == ASSAY_INPUT ? before[i] : after[i];
    }
    b->test_case->problem->check(&input->test_case, before, after, &input->state, &verdict);
    return verdict;
}

/* An answer that finds no room is simply checked again next time. */
static void accept(fixture *b, fixture_input *input, int memory, assay_verdict verdict)
{
    const bool room = input->accepted_count[memory] < MAX_ACCEPTED;
    uint8_t *outputs = room ? memories[memory].allocate(output_bytes(b)) : NULL;
    if (outputs) {
        memories[memory].copy(outputs, b->work[memory] + b->map.fixed_bytes, output_bytes(b));
        input->accepted[memory][input->accepted_count[memory]++] =
            (accepted_answer){outputs, verdict};
    }
}

static assay_verdict judge(fixture *b, assay_memory memory, int input_index)
{
    fixture_input *input = &b->inputs[input_index];
    const uint8_t *work = b->work[memory];
    const bool inputs_kept =
        memories[memory].equal(work, input->pristine[memory], b->map.fixed_bytes);
    for (int i = 0; inputs_kept && i < input->accepted_count[memory]; i++) {
        const accepted_answer *known = &input->accepted[memory][i];
        if (memories[memory].equal(work + b->map.fixed_bytes, known->outputs, output_bytes(b))) {
            return known->verdict;
        }
    }
    if (memory == ASSAY_MEMORY_CUDA) {
        const size_t same = inputs_kept ? b->map.fixed_bytes : 0;
        gpu_download(b->work[HOST] + same, work + same, b->map.bytes - same);
    }
    assay_verdict verdict = judge_on_host(b, input, inputs_kept);
    if (input_index > 0 && !b->test_case->family) {
        const assay_verdict plain = verdict;
        snprintf(verdict.note, sizeof verdict.note, "on the altered copy of the input, %.220s",
                 plain.note);
    }
    if (verdict.error <= fmax(verdict.bound, verdict.other_bound)) {
        accept(b, input, (int)memory, verdict);
    }
    return verdict;
}

/* Leaves the guard zones around them as they are. */
static void restore_inputs(fixture *b, assay_memory memory, int input)
{
    for (int i = 0; i < ASSAY_MAX_ARRAYS; i++) {
        const assay_array *array = &b->test_case->layout.arrays[i];
        const size_t offset = b->map.offsets[i];
        if (array->use == ASSAY_INPUT) {
            memories[memory].copy(b->work[memory] + offset,
                                  b->inputs[input].pristine[memory] + offset,
                                  (size_t)(array->rows * array->stride));
        }
    }
}

/* NULL if a wrong answer from this variant counts. Writing out of place always does. */
static const char *reason_to_skip(const fixture *b, const assay_variant *variant, int input,
                                  const assay_verdict *verdict)
{
    const assay_problem *problem = b->test_case->problem;
    if (verdict_status(verdict) != ROW_FAIL || strcmp(verdict->check, GUARD_CHECK) == 0 ||
        (variant->role != ASSAY_ROLE_REFERENCE && variant->role != ASSAY_ROLE_PEER) ||
        !APPENDED(problem, beyond_peers)) {
        return NULL;
    }
    assay_array before[ASSAY_MAX_ARRAYS];
    arena_arrays(before, &b->map, b->inputs[input].pristine[HOST]);
    return problem->beyond_peers(&b->inputs[input].test_case, before);
}

assay_verdict fixture_check(fixture *b, const assay_variant *variant, int input)
{
    if (variant_is_in_place(variant)) {
        restore_inputs(b, variant_memory(variant), input);
    }
    assay_verdict verdict = verdict_for(judge(b, variant_memory(variant), input), variant->role);
    const char *reason = reason_to_skip(b, variant, input, &verdict);
    if (reason) {
        verdict = (assay_verdict){sizeof verdict, .inconclusive = true};
        snprintf(verdict.note, sizeof verdict.note, "%s", reason);
    }
    return verdict;
}

void fixture_fetch(const fixture *b, assay_memory memory, const assay_array *to)
{
    for (int i = 0; i < ASSAY_MAX_ARRAYS; i++) {
        if (to[i].use == ASSAY_OUTPUT) {
            memories[memory].download(to[i].data, b->work[memory] + b->map.offsets[i],
                                      (size_t)(to[i].rows * to[i].stride));
        }
    }
}

double fixture_transfer_seconds(fixture *b)
{
    enum { TRIES = 2 };
    /* A first try pays for the driver's start, which is lost in one that takes longer than this. */
    const double long_enough = 0.02;
    double least = INFINITY;
    for (int attempt = 0; attempt < TRIES && (attempt == 0 || least < long_enough); attempt++) {
        gpu_wait();
        const double start = clock_now();
        for (int i = 0; i < ASSAY_MAX_ARRAYS; i++) {
            const assay_array *array = &b->test_case->layout.arrays[i];
            const size_t offset = b->map.offsets[i];
            const size_t bytes = (size_t)(array->rows * array->stride);
            if (array->use == ASSAY_INPUT || array->use == ASSAY_INPUT_OUTPUT) {
                gpu_copy(b->work[CUDA] + offset, b->inputs[0].pristine[HOST] + offset, bytes);
            }
            if (array->use == ASSAY_OUTPUT || array->use == ASSAY_INPUT_OUTPUT) {
                gpu_copy(b->work[HOST] + offset, b->work[CUDA] + offset, bytes);
            }
        }
        gpu_wait();
        least = fmin(least, clock_now() - start);
    }
    return least;
}
