/* The public call: check the arguments, pad, and hash the batch a part at a time. */
#include "core/call.h"
#include "lyra2/methods.h"

#include <inttypes.h>
#include <string.h>

#define KERNELS(hash) (&(const lyra2_kernels){hash})

const method lyra2_methods[] = {
    {"cuda-relay", NEEDS_AMPERE, IF_CUDA(KERNELS(lyra2_relay))},
    {"cuda-quads", NEEDS_AMPERE, IF_CUDA(KERNELS(lyra2_quads))},
    {"cuda-global", NEEDS_AMPERE, IF_CUDA(KERNELS(lyra2_quads_in_global))},
    {"cuda-baseline", NEEDS_AMPERE, IF_CUDA(KERNELS(lyra2_baseline))},
    {"cpu-avx512", NEEDS_AVX512, IF_X86(KERNELS(lyra2_avx512))},
    {"cpu-avx2", NEEDS_AVX2, IF_X86(KERNELS(lyra2_avx2))},
    {"cpu-portable", NEEDS_NOTHING, KERNELS(lyra2_portable)},
    {0},
};

enum {
    PARAMETER_BYTES = 48,
    /* Of the copies that a part needs: enough to keep a GPU busy for many times a launch. */
    STAGED_BYTES = 64 << 20,
};

static bool check_parameters(assay_context *context, assay_lyra2_parameters shape)
{
    return check_range(context, "the version", shape.version, ASSAY_LYRA2_V1, ASSAY_LYRA2_V3) &&
           check_range(context, "the time", shape.time, 1, ASSAY_MAX_DIMENSION) &&
           check_range(context, "the number of rows", shape.rows, 3, ASSAY_MAX_DIMENSION) &&
           check_range(context, "the number of columns", shape.cols, 1, ASSAY_MAX_DIMENSION) &&
           check_range(context, "the digest's length", shape.length, 1, UINT32_MAX) &&
           ((double)shape.rows * (double)shape.cols * CELL_BYTES <= MAX_BYTES ||
            context_fail(context, ASSAY_BAD_ARGUMENT, "the matrix is larger than any memory"));
}

static int64_t bytes_a_hash(const lyra2_job *job)
{
    return larger(job->passwords.length, job->passwords.stride) +
           larger(job->salts.length, job->salts.stride) + job->shape.length;
}

static bool check_arrays(assay_context *context, const lyra2_job *job)
{
    const int64_t most = (int64_t)MAX_BYTES;
    if (!check_size(context, "the batch", job->batch, most) ||
        !check_size(context, "the passwords' length", job->passwords.length, most) ||
        !check_size(context, "the passwords' stride", job->passwords.stride, most) ||
        !check_size(context, "the salts' length", job->salts.length, most) ||
        !check_size(context, "the salts' stride", job->salts.stride, most) ||
        !check_batch_bytes(context, (double)job->batch * (double)bytes_a_hash(job))) {
        return false;
    }
    const bool missing = !job->digests || (job->passwords.length > 0 && !job->passwords.data) ||
                         (job->salts.length > 0 && !job->salts.data);
    return job->batch == 0 || !missing ||
           context_fail(context, ASSAY_BAD_ARGUMENT, "an array is NULL");
}

/* Works out what follows the salt, and refuses an input that the matrix could not hold. */
static bool pad(assay_context *context, lyra2_job *job)
{
    const int64_t given = job->passwords.length + job->salts.length;
    job->blocks = (given + PARAMETER_BYTES) / (8 * BLOCK_WORDS) + 1;
    job->block_stride = job->shape.version == ASSAY_LYRA2_V1 ? 8 * BLOCK_WORDS : BLOCK_WORDS;
    const int64_t span = 8 * (job->block_stride * (job->blocks - 1) + BLOCK_WORDS);
    if (span > matrix_bytes(job)) {
        return context_fail(context, ASSAY_BAD_ARGUMENT,
                            "a password and salt of %" PRId64 " bytes need a matrix of %" PRId64
                            " bytes, but %" PRId64 " × %" PRId64 " cells have %" PRId64,
                            given, span, job->shape.rows, job->shape.cols, matrix_bytes(job));
    }
    const int64_t parameters[] = {job->shape.length, job->passwords.length, job->salts.length,
                                  job->shape.time,   job->shape.rows,       job->shape.cols};
    uint8_t *ending = (uint8_t *)job->ending;
    job->ending_start = given / 8;
    memcpy(ending + given % 8, parameters, PARAMETER_BYTES);
    ending[given % 8 + PARAMETER_BYTES] = 0x80;
    ending[8 * (job->blocks * BLOCK_WORDS - job->ending_start) - 1] ^= 0x01;
    return true;
}

/* The address of empty strings may be anything, so it must not decide where the call runs. */
static assay_strings without_unused_address(assay_strings strings)
{
    return strings.length == 0 ? (assay_strings){0} : strings;
}

static int64_t part_size(const call *frame, const lyra2_job *job)
{
    const bool staged = call_needs_copy(frame, job->passwords.data) ||
                        call_needs_copy(frame, job->salts.data) ||
                        call_needs_copy(frame, job->digests);
    return staged ? larger(STAGED_BYTES / bytes_a_hash(job), 1) : job->batch;
}

static const void *bring_strings(call *frame, assay_strings strings, int64_t count)
{
    return call_input(frame, strings.data, (count - 1) * strings.stride + strings.length);
}

static void hash_part(call *frame, lyra2_job part)
{
    const assay_strings passwords = part.passwords;
    const assay_strings salts = part.salts;
    const bool same = salts.data == passwords.data && salts.length == passwords.length &&
                      salts.stride == passwords.stride;
    part.passwords.data = bring_strings(frame, passwords, part.batch);
    part.salts.data = same ? part.passwords.data : bring_strings(frame, salts, part.batch);
    part.digests = call_results(frame, part.digests, part.batch * part.shape.length);
    if (!failed(frame->context)) {
        ((const lyra2_kernels *)frame->kernels)->hash(frame->context, &part);
    }
}

assay_status assay_lyra2(assay_context *context, void *digests, assay_strings passwords,
                         assay_strings salts, int64_t batch, assay_lyra2_parameters parameters)
{
    context_begin(context);
    lyra2_job job = {parameters, without_unused_address(passwords), without_unused_address(salts),
                     digests, .batch = batch};
    if (!check_parameters(context, parameters) || !check_arrays(context, &job) ||
        !pad(context, &job)) {
        return context->status;
    }
    const void *first_input = job.passwords.data ? job.passwords.data : job.salts.data;
    int64_t done = 0;
    call frame;
    while (call_begin(&frame, context, "lyra2", first_input)) {
        const int64_t count = smaller(batch - done, part_size(&frame, &job));
        if (count > 0) {
            hash_part(&frame, job_part(&job, done, count));
        }
        done += count;
        if (call_end(&frame) != ASSAY_OK || done == batch) {
            break;
        }
    }
    return context->status;
}
