#include "engine/fixture.h"

#include "device/gpu.h"
#include "device/gpu_transfer.h"
#include "device/host.h"
#include "engine/input_source.h"
#include "plan/plugin_access.h"
#include "support/clock.h"
#include "support/memory.h"
#include "support/memory_limit.h"

#include <math.h>

enum { HOST = ASSAY_MEMORY_HOST, CUDA = ASSAY_MEMORY_CUDA };

/* The second input's differs from the first's in the top bit, which no user's seed has. */
uint64_t fixture_seed(uint64_t seed, int input)
{
    return seed ^ (uint64_t)input << 63;
}

double fixture_host_bytes(const problem_case *test_case)
{
    /* Both inputs, the working copy, and as much again for answers and references. */
    return 2 * (INPUTS + 1) * case_bytes(test_case);
}

static bool fail_for_memory(const fixture *f, failure *why)
{
    return fail(why, EXIT_MACHINE_LACKS, "no memory for %.3g GB of arrays",
                case_bytes(f->test_case) / 1e9);
}

static bool make_input(fixture *f, int index, uint64_t seed, const dense_matrix *read, failure *why)
{
    fixture_input *input = &f->inputs[index];
    input->test_case = case_view(f->test_case);
    input->test_case.seed = fixture_seed(seed, index);
    input->pristine[HOST] = host_allocate(f->map.bytes);
    if (!input->pristine[HOST]) {
        return fail_for_memory(f, why);
    }
    assay_array arrays[ASSAY_MAX_ARRAYS];
    arena_arrays(arrays, &f->map, input->pristine[HOST]);
    if (!input_source_fill(f->test_case, read, &input->test_case, index > 0, arrays, &input->state,
                           why)) {
        return false;
    }
    arena_poison(&f->map, input->pristine[HOST], index);
    f->inputs_made++;
    return true;
}

/* Adds inputs until there are `count`. */
static bool make_inputs(fixture *f, int count, uint64_t seed, failure *why)
{
    const double start = clock_now();
    dense_matrix read[ASSAY_MAX_ARRAYS] = {0};
    bool fine = input_source_read(read, f->test_case, why);
    while (fine && f->input_count < count) {
        fine = make_input(f, f->input_count, seed, read, why);
        f->input_count += fine;
    }
    dense_matrices_free(read, ASSAY_MAX_ARRAYS);
    f->input_seconds += clock_now() - start;
    return fine;
}

bool fixture_open(fixture *f, const problem_case *test_case, failure *why)
{
    return fixture_open_as(f, test_case, (fixture_mode){0}, why);
}

bool fixture_open_as(fixture *f, const problem_case *test_case, fixture_mode mode, failure *why)
{
    *f = (fixture){test_case, mode, .map = arena_map_of(&test_case->layout)};
    if (mode.borrowed) {
        f->inputs[f->input_count++].test_case = case_view(test_case);
        return true;
    }
    const int count = mode.unchecked || mode.second_on_demand ? 1 : INPUTS;
    const bool fits = (count + 1) * case_bytes(test_case) <= memory_total();
    f->work[HOST] = fits ? host_allocate(f->map.bytes) : NULL;
    return f->work[HOST] ? make_inputs(f, count, test_case->seed, why) : fail_for_memory(f, why);
}

static void release(int memory, uint8_t **block, size_t bytes)
{
    if (*block) {
        memories[memory].free(*block, bytes);
        *block = NULL;
    }
}

static void release_input(const fixture *f, fixture_input *input)
{
    if (input->state && f->test_case->problem->release) {
        f->test_case->problem->release(input->state);
    }
    for (int memory = 0; memory < MEMORIES; memory++) {
        release(memory, &input->pristine[memory], f->map.bytes);
        for (int i = 0; i < input->accepted_count[memory]; i++) {
            release(memory, &input->accepted[memory][i].outputs, arena_output_bytes(&f->map));
        }
    }
    *input = (fixture_input){0};
}

void fixture_close(fixture *f)
{
    for (int i = 0; i < INPUTS; i++) {
        release_input(f, &f->inputs[i]);
    }
    release(HOST, &f->work[HOST], f->map.bytes);
    release(CUDA, &f->work[CUDA], f->map.bytes);
}

bool fixture_renew(fixture *f, uint64_t seed, failure *why)
{
    release_input(f, &f->inputs[1]);
    f->input_count = 1;
    return make_inputs(f, INPUTS, seed, why);
}

static bool upload_input(const fixture *f, fixture_input *input)
{
    if (!input->pristine[CUDA] && (input->pristine[CUDA] = gpu_allocate(f->map.bytes))) {
        gpu_upload(input->pristine[CUDA], input->pristine[HOST], f->map.bytes);
    }
    return input->pristine[CUDA];
}

bool fixture_upload(fixture *f, const assay_variant *variant)
{
    if (f->mode.borrowed || variant_memory(variant) == ASSAY_MEMORY_HOST) {
        return true;
    }
    const bool in_use = f->work[CUDA];
    f->work[CUDA] = in_use ? f->work[CUDA] : gpu_allocate(f->map.bytes);
    bool fits = f->work[CUDA];
    for (int i = 0; fits && i < f->input_count; i++) {
        fits = upload_input(f, &f->inputs[i]);
    }
    if (!fits && !in_use) {
        release(CUDA, &f->work[CUDA], f->map.bytes);
        release(CUDA, &f->inputs[0].pristine[CUDA], f->map.bytes);
    }
    return fits;
}

void fixture_restore(fixture *f, const assay_variant *variant, int input, bool warm,
                     assay_array *arrays)
{
    if (f->mode.borrowed) {
        memcpy(arrays, f->mode.borrowed, ASSAY_MAX_ARRAYS * sizeof *arrays);
        return;
    }
    const assay_memory memory = variant_memory(variant);
    if (variant_device(variant) == ASSAY_MEMORY_CUDA) {
        gpu_reset_persistence();
    }
    memories[memory].copy(f->work[memory], f->inputs[input].pristine[memory], f->map.bytes);
    if (!warm && variant_device(variant) == ASSAY_MEMORY_CUDA) {
        gpu_flush_cache();
    }
    if (!warm && memory == ASSAY_MEMORY_HOST) {
        host_flush_cache(f->work[HOST], f->map.bytes);
    }
    arena_arrays(arrays, &f->map, f->work[memory]);
}

void fixture_fetch(const fixture *f, assay_memory memory, const assay_array *to)
{
    for (int i = 0; i < ASSAY_MAX_ARRAYS; i++) {
        if (array_is_written(&to[i])) {
            memories[memory].download(to[i].data, f->work[memory] + f->map.offsets[i],
                                      array_bytes(&to[i]));
        }
    }
}

double fixture_transfer_seconds(fixture *f)
{
    enum { TRIES = 2 };
    /* A first try pays for the driver's start, which is lost in one that takes longer than this. */
    const double long_enough = 0.02;
    double least = INFINITY;
    for (int attempt = 0; attempt < TRIES && (attempt == 0 || least < long_enough); attempt++) {
        gpu_wait();
        const double start = clock_now();
        for (int i = 0; i < ASSAY_MAX_ARRAYS; i++) {
            const assay_array *array = &f->test_case->layout.arrays[i];
            const size_t offset = f->map.offsets[i];
            const size_t bytes = array_bytes(array);
            if (array_is_read(array)) {
                gpu_copy(f->work[CUDA] + offset, f->inputs[0].pristine[HOST] + offset, bytes);
            }
            if (array_is_written(array)) {
                gpu_copy(f->work[HOST] + offset, f->work[CUDA] + offset, bytes);
            }
        }
        gpu_wait();
        least = fmin(least, clock_now() - start);
    }
    return least;
}
