/* The public calls: check the arguments, pack, then count or find values and vectors. */
#include "core/call.h"
#include "tridiag/blocks.h"
#include "tridiag/methods.h"

#include <inttypes.h>

#define CPU(name)                                                                                  \
    (&(const tridiag_kernels){tridiag_pack_cpu, tridiag_count_cpu, tridiag_find_##name,            \
                              tridiag_vectors_##name})
#define CUDA(find, vectors)                                                                        \
    IF_CUDA((&(const tridiag_kernels){tridiag_pack_cuda, tridiag_count_cuda, find, vectors}))

const method tridiag_methods[] = {
    {"cuda-sturm", NEEDS_AMPERE, CUDA(tridiag_find_cuda, tridiag_vectors_cuda)},
    {"cuda-baseline", NEEDS_AMPERE, CUDA(tridiag_find_baseline, NULL)},
    {"cpu-avx512", NEEDS_AVX512, IF_X86(CPU(avx512))},
    {"cpu-avx2", NEEDS_AVX2, IF_X86(CPU(avx2))},
    {"cpu-portable", NEEDS_NOTHING, CPU(portable)},
    {0},
};

static bool has_vectors(const tridiag_job *job)
{
    return job->capacity > 0 && job->components > 0;
}

static bool check_job(assay_context *context, const tridiag_job *job)
{
    const assay_tridiag *t = &job->t;
    if (!(job->tolerance >= 0)) {
        return context_fail(context, ASSAY_BAD_ARGUMENT, "the tolerance must be 0 or more");
    }
    if (!check_type(context, t->type) || !check_size(context, "n", t->n, ASSAY_MAX_DIMENSION) ||
        !check_size(context, "the batch", t->batch, ASSAY_MAX_DIMENSION) ||
        !check_size(context, "the number of shifts", job->shift_count, ASSAY_MAX_DIMENSION) ||
        !check_size(context, "the capacity", job->capacity, ASSAY_MAX_DIMENSION)) {
        return false;
    }
    if (t->batch > 1 && t->stride < t->n) {
        return context_fail(context, ASSAY_BAD_ARGUMENT, "the stride is %" PRId64 ", less than n",
                            t->stride);
    }
    const int64_t longest = larger(larger(t->batch > 1 ? t->stride : t->n, CHUNK_ROWS),
                                   larger(job->capacity, job->shift_count));
    const double entries = fmax((double)longest, (double)job->capacity * (double)job->components);
    if (!check_batch_bytes(context, entries * (double)t->batch * sizeof(packed_row))) {
        return false;
    }
    const bool missing = (t->n > 0 && !t->diagonal) || (t->n > 1 && !t->off_diagonal) ||
                         (job->capacity > 0 && !job->values) ||
                         (has_vectors(job) && !job->vectors) ||
                         (!job->by_value && job->shift_count > 0 && (!job->shifts || !job->counts));
    return t->batch == 0 || !missing ||
           context_fail(context, ASSAY_BAD_ARGUMENT, "an array is NULL");
}

static void bring_arrays(call *frame, tridiag_job *job)
{
    assay_context *context = frame->context;
    assay_tridiag *t = &job->t;
    const int64_t size = real_bytes(t->type);
    const int64_t number = sizeof(int64_t);
    const int64_t entries = t->n ? (t->batch - 1) * t->stride + t->n : 0;
    t->diagonal = call_input(frame, t->diagonal, entries * size);
    t->off_diagonal = call_input(frame, t->off_diagonal, t->n > 1 ? (entries - 1) * size : 0);
    job->shifts = call_input(frame, job->shifts, job->shift_count * (int64_t)sizeof(double));
    job->values = call_results(frame, job->values, t->batch * job->capacity * size);
    job->ranges = call_results(frame, job->ranges, 2 * t->batch * number);
    job->counts = job->by_value
                      ? workspace_take(context, frame->where, 2 * t->batch * number)
                      : call_results(frame, job->counts, t->batch * job->shift_count * number);
    job->statuses = call_statuses(frame, job->statuses, t->batch);
    const bool is_padded =
        has_vectors(job) || (frame->where == ON_DEVICE && (job->shift_count > 0 || !is_tiny(job)));
    job->packed_rows = is_padded ? round_up(t->n, CHUNK_ROWS) : t->n;
    job->rows = workspace_take(context, frame->where,
                               (t->batch * job->packed_rows + 1) * (int64_t)sizeof(packed_row));
    job->facts = workspace_take(context, frame->where, t->batch * (int64_t)sizeof(matrix_facts));
    if (has_vectors(job)) {
        const int64_t count = t->batch * job->capacity;
        job->vectors = call_results(frame, job->vectors, count * job->components * size);
        job->estimates = workspace_take(context, frame->where, count * (int64_t)sizeof(double));
    }
}

static assay_status run(assay_context *context, tridiag_job job)
{
    call frame;
    if (failed(context) || !check_job(context, &job) ||
        !call_begin(&frame, context, "tridiag-eig", job.t.diagonal)) {
        return context->status;
    }
    const tridiag_kernels *kernels = frame.kernels;
    const bool wants_vectors = has_vectors(&job);
    if (wants_vectors && !kernels->vectors) {
        context_fail(context, ASSAY_UNAVAILABLE, "the baseline finds no eigenvectors");
        return call_end(&frame);
    }
    if (job.t.batch > 0) {
        bring_arrays(&frame, &job);
    }
    if (job.t.batch > 0 && !failed(context)) {
        kernels->pack(context, &job);
        if (job.shift_count > 0) {
            kernels->count(context, &job);
        }
        if (job.capacity > 0 || job.by_value) {
            kernels->find(context, &job);
        }
        if (wants_vectors) {
            kernels->vectors(context, &job);
        }
    }
    return call_end(&frame);
}

static tridiag_job job_by_index(assay_context *context, void *values, assay_status *statuses,
                                assay_tridiag t, int64_t first, int64_t count, double tolerance)
{
    context_begin(context);
    if (check_size(context, "n", t.n, ASSAY_MAX_DIMENSION) &&
        check_size(context, "the first index", first, t.n)) {
        check_size(context, "the count", count, t.n - first);
    }
    return (tridiag_job){
        t, tolerance, statuses, .first = first, .capacity = count, .values = values};
}

static tridiag_job job_by_value(assay_context *context, void *values, int64_t capacity,
                                int64_t *ranges, assay_status *statuses, assay_tridiag t,
                                double low, double high, double tolerance)
{
    context_begin(context);
    if (!(low <= high)) {
        context_fail(context, ASSAY_BAD_ARGUMENT, "there is no interval from %g to %g", low, high);
    }
    return (tridiag_job){t,
                         tolerance,
                         statuses,
                         .shift_count = 2,
                         .by_value = true,
                         .low = low,
                         .high = high,
                         .capacity = capacity,
                         .values = values,
                         .ranges = ranges};
}

static assay_status run_with_vectors(assay_context *context, tridiag_job job, void *vectors,
                                     assay_components components)
{
    if (components != ASSAY_ALL_COMPONENTS && components != ASSAY_FIRST_COMPONENT) {
        context_fail(context, ASSAY_BAD_ARGUMENT,
                     "the components are neither ASSAY_ALL_COMPONENTS nor ASSAY_FIRST_COMPONENT");
    }
    job.vectors = vectors;
    job.components = components == ASSAY_ALL_COMPONENTS ? job.t.n : 1;
    return run(context, job);
}

assay_status assay_tridiag_eig(assay_context *context, void *values, assay_status *statuses,
                               assay_tridiag t, int64_t first, int64_t count, double tolerance)
{
    return run(context, job_by_index(context, values, statuses, t, first, count, tolerance));
}

assay_status assay_tridiag_eig_between(assay_context *context, void *values, int64_t capacity,
                                       int64_t *ranges, assay_status *statuses, assay_tridiag t,
                                       double low, double high, double tolerance)
{
    return run(context,
               job_by_value(context, values, capacity, ranges, statuses, t, low, high, tolerance));
}

assay_status assay_tridiag_vectors(assay_context *context, void *values, void *vectors,
                                   assay_status *statuses, assay_tridiag t, int64_t first,
                                   int64_t count, assay_components components)
{
    return run_with_vectors(context, job_by_index(context, values, statuses, t, first, count, 0),
                            vectors, components);
}

assay_status assay_tridiag_vectors_between(assay_context *context, void *values, void *vectors,
                                           int64_t capacity, int64_t *ranges,
                                           assay_status *statuses, assay_tridiag t, double low,
                                           double high, assay_components components)
{
    return run_with_vectors(
        context, job_by_value(context, values, capacity, ranges, statuses, t, low, high, 0),
        vectors, components);
}

assay_status assay_tridiag_count(assay_context *context, int64_t *counts, assay_status *statuses,
                                 assay_tridiag t, const double *shifts, int64_t shift_count)
{
    context_begin(context);
    return run(context, (tridiag_job){t, 0, statuses, .shifts = shifts, .shift_count = shift_count,
                                      .counts = counts});
}
