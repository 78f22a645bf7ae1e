#include "engine/direct.h"

#include "engine/bench.h"
#include "engine/gpu.h"

#include <omp.h>

static bool call_variant(const problem_case *of, const assay_variant *variant,
                         const assay_array *arrays, bool run, failure *why)
{
    if (variant->memory == ASSAY_MEMORY_CUDA && gpu_open()) {
        return fail(why, EXIT_MACHINE_LACKS, "%s", gpu_open());
    }
    const assay_case view = case_view(of);
    assay_call call = {sizeof call, of->problem->name,
                       variant,     &view,
                       arrays,      .threads = variant->threaded ? omp_get_max_threads() : 1};
    assay_result result = variant->open ? variant->open(&call) : ASSAY_DONE;
    if (result == ASSAY_DONE) {
        result = run ? variant->run(&call) : ASSAY_DONE;
        if (variant->close) {
            variant->close(&call);
        }
    }
    return result == ASSAY_DONE ||
           fail(why,
                result == ASSAY_DECLINED || result == ASSAY_NO_MEMORY ? EXIT_MACHINE_LACKS
                                                                      : EXIT_CHECK_FAILED,
                "%s", call.note);
}

bool direct_run(const problem_case *of, const assay_variant *variant, const assay_array *arrays,
                failure *why)
{
    return call_variant(of, variant, arrays, true, why);
}

bool direct_probe(const problem_case *of, const assay_variant *variant, failure *why)
{
    return call_variant(of, variant, of->layout.arrays, false, why);
}

assay_verdict direct_check(const problem_case *of, const assay_variant *variant,
                           const assay_array *arrays)
{
    const assay_case view = case_view(of);
    assay_verdict verdict = verdict_unchecked();
    void *state = NULL;
    of->problem->check(&view, arrays, arrays, &state, &verdict);
    if (state && of->problem->release) {
        of->problem->release(state);
    }
    return verdict_for(verdict, variant->role);
}
