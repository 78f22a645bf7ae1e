/* Chooses how a batch is eliminated: all in one launch, or a matrix at a time by the direct or the
 * blocked algorithm. On the CPU, threads share a large batch. */
#include "core/device.h"
#include "field/answers.h"

#include <omp.h>

static void eliminate_member(const algebra *with, const elimination *batch, int64_t index)
{
    const elimination job = batch_member(batch, with->field->bits, index);
    const workspace_mark mark = workspace_top(with->context);
    if (!with->kernels->eliminate_directly || !with->kernels->eliminate_directly(with, &job)) {
        eliminate_in_blocks(with, &job);
    }
    workspace_release(with->context, mark);
}

static void eliminate_in_threads(const algebra *with, const elimination *job, int threads)
{
    assay_context *context = with->context;
    if (!context_reserve_threads(context, threads)) {
        return;
    }
#pragma omp parallel for num_threads(threads) schedule(static)
    for (int64_t i = 0; i < job->count; i++) {
        const algebra own = {context->of_threads[omp_get_thread_num()], with->field, with->kernels};
        eliminate_member(&own, job, i);
    }
    for (int i = 0; i < threads; i++) {
        if (failed(context->of_threads[i])) {
            context_fail(context, context->of_threads[i]->status, "%s",
                         context->of_threads[i]->message);
        }
    }
}

void algebra_eliminate(const algebra *with, const elimination *job)
{
    const field_kernels *kernels = with->kernels;
    if (failed(with->context) || job->count == 0 ||
        (kernels->eliminate_at_once &&
         kernels->eliminate_at_once(with->context, with->field, job))) {
        return;
    }
    if (!device_may_wait(with->context, "the pivots of a matrix this large")) {
        return;
    }
    const int threads = algebra_place(with) == ON_HOST ? context_threads(with->context) : 1;
    if (threads > 1 && job->count >= threads) {
        eliminate_in_threads(with, job, threads);
        return;
    }
    for (int64_t i = 0; i < job->count && !failed(with->context); i++) {
        eliminate_member(with, job, i);
    }
}
