#include "engine/direct.h"

#include "device/gpu.h"
#include "engine/fixture.h"
#include "engine/timer.h"
#include "engine/verdict.h"

#include <omp.h>
#include <stdio.h>

/* What happens between a variant's `open` and `close`. */
typedef assay_result call_body(assay_call *call, void *context);

static bool open_device(const assay_variant *variant, failure *why)
{
    return variant_device(variant) != ASSAY_MEMORY_CUDA || !gpu_open() ||
           fail(why, EXIT_MACHINE_LACKS, "%s", gpu_open());
}

/* `call` has its variant, arrays and stream. */
static bool call_variant(const problem_case *test_case, assay_call call, call_body *body,
                         void *context, failure *why)
{
    const assay_variant *variant = call.variant;
    const assay_case view = case_view(test_case);
    call.size = sizeof call;
    call.problem = test_case->problem->name;
    call.of = &view;
    call.threads = variant->threaded ? omp_get_max_threads() : 1;
    assay_result result = variant->open ? variant->open(&call) : ASSAY_DONE;
    if (result == ASSAY_DONE) {
        result = body ? body(&call, context) : ASSAY_DONE;
        if (variant->close) {
            variant->close(&call);
        }
    }
    return result == ASSAY_DONE ||
           fail(why,
                result == ASSAY_DECLINED || result == ASSAY_NO_MEMORY ? EXIT_MACHINE_LACKS
                                                                      : EXIT_CHECK_FAILED,
                "%s", *call.note ? call.note : "the variant gave up, with no reason");
}

static assay_result run_once(assay_call *call, void *context)
{
    (void)context;
    return call->variant->run(call);
}

bool direct_run(const problem_case *test_case, const assay_variant *variant,
                const assay_array *arrays, failure *why)
{
    const assay_call call = {.variant = variant, .arrays = arrays};
    return open_device(variant, why) && call_variant(test_case, call, run_once, NULL, why);
}

bool direct_probe(const problem_case *test_case, const assay_variant *variant, failure *why)
{
    const assay_call call = {.variant = variant, .arrays = test_case->layout.arrays};
    return open_device(variant, why) && call_variant(test_case, call, NULL, NULL, why);
}

typedef struct {
    fixture fixture;
    assay_array arrays[ASSAY_MAX_ARRAYS];
    const assay_array *answer;
    assay_verdict *verdict;
} guarded_call;

static assay_result run_on_bench(assay_call *call, void *context)
{
    guarded_call *g = context;
    const assay_memory memory = variant_memory(call->variant);
    for (int input = 0; input < INPUTS; input++) {
        fixture_restore(&g->fixture, call->variant, input, true, g->arrays);
        const timed_call done = timer_run(call);
        if (done.gpu_error) {
            snprintf(call->note, sizeof call->note, "CUDA: %s", done.gpu_error);
            return ASSAY_FAILED;
        }
        if (done.result == ASSAY_DONE && input == 0) {
            fixture_fetch(&g->fixture, memory, g->answer);
        }
        if (done.result != ASSAY_DONE || !g->verdict) {
            return done.result;
        }
        *g->verdict = fixture_check(&g->fixture, call->variant, input);
        if (!verdict_passes(g->verdict)) {
            break;
        }
    }
    return ASSAY_DONE;
}

bool direct_run_guarded(const problem_case *test_case, const assay_variant *variant,
                        const assay_array *answer, assay_verdict *verdict, failure *why)
{
    if (!open_device(variant, why)) {
        return false;
    }
    const bool on_gpu = variant_device(variant) == ASSAY_MEMORY_CUDA;
    guarded_call g = {.answer = answer, .verdict = verdict};
    const assay_call call = {
        .variant = variant, .arrays = g.arrays, .stream = on_gpu ? gpu_stream() : NULL};
    bool fine = fixture_open(&g.fixture, test_case, why) &&
                (fixture_upload(&g.fixture, variant) ||
                 fail(why, EXIT_MACHINE_LACKS, "the arrays do not fit in the GPU's memory"));
    arena_arrays(g.arrays, &g.fixture.map, NULL);
    fine = fine && call_variant(test_case, call, run_on_bench, &g, why);
    fixture_close(&g.fixture);
    return fine;
}

assay_verdict direct_check(const problem_case *test_case, const assay_variant *variant,
                           const assay_array *arrays)
{
    const assay_case view = case_view(test_case);
    assay_verdict verdict = verdict_unchecked();
    void *state = NULL;
    test_case->problem->check(&view, arrays, arrays, &state, &verdict);
    if (state && test_case->problem->release) {
        test_case->problem->release(state);
    }
    return verdict_for(verdict, variant->role);
}
