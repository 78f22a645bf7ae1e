/* The public calls: check the arguments, and hand the batch to a method. */
#include "core/call.h"
#include "det/methods.h"

#include <inttypes.h>

typedef struct {
    det_kernel *of_type[2];
} det_kernels;

/* So that the comparison is fair, the baseline gets the widest vectors that there are. */
static void baseline(assay_context *context, const det_job *job)
{
    if (job->inverses) {
        context_fail(context, ASSAY_UNAVAILABLE, "the baseline finds no inverses");
        return;
    }
    const det_kernels *widest = method_choose(context, "det", "cpu")->kernels;
    det_job plain = *job;
    plain.baseline = true;
    widest->of_type[job->a.type](context, &plain);
}

#ifdef ASSAY_CUDA
static bool in_one_kernel(assay_context *context, const det_job *job)
{
    return job->inverses ? invert_in_warps(context, job) || invert_in_blocks(context, job)
                         : det_in_warps(context, job) || det_in_blocks(context, job);
}

static void on_gpu(assay_context *context, const det_job *job)
{
    if (job->a.n == 0 || !in_one_kernel(context, job)) {
        det_by_panels(context, job);
    }
}
#endif

#define KERNELS(f64, f32) (&(const det_kernels){{[ASSAY_F64] = (f64), [ASSAY_F32] = (f32)}})

const method det_methods[] = {
    {"cuda-lu", NEEDS_AMPERE, IF_CUDA(KERNELS(on_gpu, on_gpu))},
    {"cuda-panels", NEEDS_AMPERE, IF_CUDA(KERNELS(det_by_panels, det_by_panels))},
    {"cpu-avx512", NEEDS_AVX512, IF_X86(KERNELS(det_f64_avx512, det_f32_avx512))},
    {"cpu-avx2", NEEDS_AVX2, IF_X86(KERNELS(det_f64_avx2, det_f32_avx2))},
    {"cpu-portable", NEEDS_NOTHING, KERNELS(det_f64_portable, det_f32_portable)},
    {"cpu-baseline", NEEDS_NOTHING, KERNELS(baseline, baseline)},
    {0},
};

/* A stride that is never taken may be anything, so it is replaced. */
static assay_matrices with_plain_strides(assay_matrices a)
{
    a.row_stride = a.n > 1 ? a.row_stride : a.n;
    a.stride = a.n == 0 ? 0 : a.batch > 1 ? a.stride : a.n * a.n;
    return a;
}

static bool check_matrices(assay_context *context, assay_matrices *a)
{
    if (!check_type(context, a->type) || !check_size(context, "n", a->n, DET_MAX_SIZE) ||
        !check_size(context, "the batch", a->batch, (int64_t)MAX_BYTES / 8)) {
        return false;
    }
    *a = with_plain_strides(*a);
    if (a->row_stride < a->n) {
        return context_fail(context, ASSAY_BAD_ARGUMENT,
                            "the row stride is %" PRId64 ", less than n", a->row_stride);
    }
    if (a->stride < 0) {
        return context_fail(context, ASSAY_BAD_ARGUMENT, "the stride is negative");
    }
    const double entries =
        (double)a->batch * (double)a->stride + (double)a->n * (double)a->row_stride;
    return check_batch_bytes(context, entries * (double)real_bytes(a->type));
}

static bool check_inverses(assay_context *context, const det_job *job)
{
    const assay_matrices *a = &job->a;
    return !job->inverses ||
           (double)a->batch * (double)(a->n * a->n * real_bytes(a->type)) <= MAX_BYTES ||
           context_fail(context, ASSAY_BAD_ARGUMENT, "the inverses are larger than any memory");
}

static assay_status run(assay_context *context, det_job job, bool has_outputs)
{
    assay_matrices *a = &job.a;
    context_begin(context);
    if (check_matrices(context, a) && check_inverses(context, &job) && a->batch > 0 &&
        ((a->n > 0 && !a->data) || !has_outputs)) {
        context_fail(context, ASSAY_BAD_ARGUMENT, "an array is NULL");
    }
    call frame;
    if (failed(context) || !call_begin(&frame, context, "det", a->data)) {
        return context->status;
    }
    if (a->batch > 0) {
        const int64_t size = real_bytes(a->type);
        const int64_t entries = (a->batch - 1) * a->stride + (a->n - 1) * a->row_stride + a->n;
        a->data = call_input(&frame, a->data, entries * size);
        job.values = call_results(&frame, job.values, a->batch * size);
        job.signs = call_results(&frame, job.signs, a->batch * size);
        job.statuses = call_results(&frame, job.statuses, a->batch * (int64_t)sizeof *job.statuses);
        job.inverses = call_results(&frame, job.inverses, a->batch * a->n * a->n * size);
    }
    if (a->batch > 0 && !failed(context)) {
        ((const det_kernels *)frame.kernels)->of_type[a->type](context, &job);
    }
    return call_end(&frame);
}

assay_status assay_det(assay_context *context, void *values, assay_status *statuses,
                       assay_matrices a)
{
    return run(context, (det_job){a, values, .statuses = statuses}, values);
}

assay_status assay_det_log(assay_context *context, void *signs, void *logs, assay_status *statuses,
                           assay_matrices a)
{
    return run(context, (det_job){a, logs, signs, .statuses = statuses}, signs && logs);
}

assay_status assay_inverse(assay_context *context, void *inverses, void *signs, void *logs,
                           assay_status *statuses, assay_matrices a)
{
    return run(context, (det_job){a, logs, signs, statuses, .inverses = a.n ? inverses : NULL},
               (inverses || a.n == 0) && !signs == !logs);
}
