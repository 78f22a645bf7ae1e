/* Judging what a variant has left in a fixture: the guard zones first, and then the problem's own
 * check. An answer that is bit for bit one already accepted needs only a comparison, on the device
 * where it lies. */
#include "device/gpu_transfer.h"
#include "engine/fixture.h"
#include "engine/verdict.h"
#include "plan/plugin_access.h"
#include "support/clock.h"

#include <inttypes.h>
#include <stdio.h>

static const char GUARD_CHECK[] = "guard";

static void host_arrays(assay_array *before, assay_array *after, const fixture *f,
                        const fixture_input *input)
{
    arena_arrays(before, &f->map, input->pristine[ASSAY_MEMORY_HOST]);
    arena_arrays(after, &f->map, f->work[ASSAY_MEMORY_HOST]);
    /* The inputs are unchanged, so those on the GPU need not have been fetched. */
    for (int i = 0; i < ASSAY_MAX_ARRAYS; i++) {
        after[i] = after[i].use == ASSAY_INPUT ? before[i] : after[i];
    }
}

static assay_verdict judge_on_host(fixture *f, fixture_input *input, bool inputs_kept)
{
    assay_verdict verdict = verdict_unchecked();
    if (!arena_is_intact(&f->map, input->pristine[ASSAY_MEMORY_HOST], f->work[ASSAY_MEMORY_HOST],
                         inputs_kept, verdict.note)) {
        snprintf(verdict.check, sizeof verdict.check, "%s", GUARD_CHECK);
        verdict.error = 1;
        return verdict;
    }
    assay_array before[ASSAY_MAX_ARRAYS];
    assay_array after[ASSAY_MAX_ARRAYS];
    host_arrays(before, after, f, input);
    f->test_case->problem->check(&input->test_case, before, after, &input->state, &verdict);
    return verdict;
}

/* An answer that cannot be stored is checked again next time. */
static void accept(fixture *f, fixture_input *input, int memory, assay_verdict verdict)
{
    const bool has_slot = input->accepted_count[memory] < MAX_ACCEPTED;
    uint8_t *outputs = has_slot ? memories[memory].allocate(arena_output_bytes(&f->map)) : NULL;
    if (outputs) {
        memories[memory].copy(outputs, f->work[memory] + f->map.fixed_bytes,
                              arena_output_bytes(&f->map));
        input->accepted[memory][input->accepted_count[memory]++] =
            (accepted_answer){outputs, verdict};
    }
}

static void say_which_input(assay_verdict *verdict, const fixture *f, int input)
{
    const assay_verdict plain = *verdict;
    const uint64_t seed = fixture_seed(f->inputs[input].test_case.seed, input);
    if (input > 0 && !f->test_case->family) {
        snprintf(verdict->note, sizeof verdict->note, "on the altered copy of the input, %.220s",
                 plain.note);
    } else if (seed != f->test_case->seed) {
        snprintf(verdict->note, sizeof verdict->note, "on a fresh input (seed=%" PRIu64 "), %.200s",
                 seed, plain.note);
    }
}

static assay_verdict judge(fixture *f, assay_memory memory, int input_index)
{
    fixture_input *input = &f->inputs[input_index];
    const uint8_t *work = f->work[memory];
    const bool inputs_kept =
        memories[memory].equal(work, input->pristine[memory], f->map.fixed_bytes);
    for (int i = 0; inputs_kept && i < input->accepted_count[memory]; i++) {
        const accepted_answer *known = &input->accepted[memory][i];
        if (memories[memory].equal(work + f->map.fixed_bytes, known->outputs,
                                   arena_output_bytes(&f->map))) {
            return known->verdict;
        }
    }
    if (memory == ASSAY_MEMORY_CUDA) {
        const size_t same = inputs_kept ? f->map.fixed_bytes : 0;
        gpu_download(f->work[ASSAY_MEMORY_HOST] + same, work + same, f->map.bytes - same);
    }
    const double start = clock_now();
    assay_verdict verdict = judge_on_host(f, input, inputs_kept);
    f->input_seconds += clock_now() - start;
    say_which_input(&verdict, f, input_index);
    const assay_verdict for_peers = verdict_for(verdict, ASSAY_ROLE_PEER);
    if (verdict_status(&for_peers) != ROW_FAIL) {
        accept(f, input, (int)memory, verdict);
    }
    return verdict;
}

/* Leaves the guard zones around them as they are. */
static void restore_inputs(fixture *f, assay_memory memory, int input)
{
    for (int i = 0; i < ASSAY_MAX_ARRAYS; i++) {
        const assay_array *array = &f->test_case->layout.arrays[i];
        const size_t offset = f->map.offsets[i];
        if (array->use == ASSAY_INPUT) {
            memories[memory].copy(f->work[memory] + offset,
                                  f->inputs[input].pristine[memory] + offset, array_bytes(array));
        }
    }
}

assay_verdict fixture_check(fixture *f, const assay_variant *variant, int input)
{
    if (f->mode.borrowed) {
        assay_verdict verdict = verdict_unchecked();
        f->test_case->problem->check(&f->inputs->test_case, f->mode.borrowed, f->mode.borrowed,
                                     &f->inputs->state, &verdict);
        return verdict_for(verdict, variant->role);
    }
    if (variant_is_in_place(variant)) {
        restore_inputs(f, variant_memory(variant), input);
    }
    return verdict_for(judge(f, variant_memory(variant), input), variant->role);
}

/* An answer that fails a peer is never among those accepted, so judging it left it on the host. */
const char *fixture_reason_to_skip(const fixture *f, const assay_variant *variant, int input,
                                   const assay_verdict *verdict)
{
    const assay_problem *problem = f->test_case->problem;
    if (verdict_status(verdict) != ROW_FAIL || strcmp(verdict->check, GUARD_CHECK) == 0 ||
        role_is_under_test(variant->role) || f->mode.borrowed || !APPENDED(problem, beyond_peers)) {
        return NULL;
    }
    assay_array before[ASSAY_MAX_ARRAYS];
    assay_array after[ASSAY_MAX_ARRAYS];
    host_arrays(before, after, f, &f->inputs[input]);
    return problem->beyond_peers(&f->inputs[input].test_case, before, after);
}
