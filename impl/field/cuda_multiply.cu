/* Chooses a product's kernel by its shape.
 *
 *     combining   a tiny A and a long B       no tensor cores, no workspace
 *     fused       thin or small               operands are packed on chip, as they are read
 *     packed      large in every dimension    operands are packed in the workspace first
 */
#include "field/cuda.h"
#include "field/cuda_fused.cuh"
#include "field/cuda_products.cuh"
#include "field/cuda_store.cuh"
#include "field/product.h"

#include <math.h>

/* A product is thin if one dimension is this many times another, which is less than the limit. */
enum { THIN_RATIO = 4, MAX_THIN = 1024 };

/* Combining costs in proportion to the entries of A, where the tensor cores have a fixed cost for
 * each column of B. */
static bool suits_combining(const field *f, const product *job)
{
    /* It wins for any A with so few columns, and for deeper ones with so few entries. */
    constexpr struct {
        int any_rows_depth, most_entries;
    } GF2 = {24, 4096}, GF256 = {6, 96};
    constexpr int MIN_ROW_BYTES = 4096;
    const auto limits = f->bits == 1 ? GF2 : GF256;
    const product_size size = size_of_product(job, f->bits);
    const bool little_work =
        size.k <= limits.any_rows_depth || size.m * size.k <= limits.most_entries;
    return !job->b_transposed && job->c.width >= 8 * MIN_ROW_BYTES && size.k <= COMBINE_MAX_DEPTH &&
           little_work;
}

static void multiply_packed(assay_context *context, const field *f, const product &given,
                            const packed_plan &plan, bool wgmma)
{
    const workspace_mark mark = workspace_top(context);
    product taken = given;
    if (plan.slices > 1) {
        taken = begin_shared_sums(context, f, given);
    } else if (f->bits == 8 && !has_aligned_rows(given.c, 8)) {
        /* The kernels would write such a C a byte at a time, which is slower than a copy.
         * The copy reads whole words. */
        taken.c = workspace_matrix(context, ON_DEVICE, given.c.rows, round_up(given.c.width, 64));
        taken.add = false;
    }
    if (!failed(context)) {
        (wgmma ? multiply_packed_wgmma : multiply_packed_mma)(context, f, &taken, plan);
    }
    deliver_sums(context, f, given, taken.c);
    workspace_release(context, mark);
}

static int64_t bytes_of(matrix m)
{
    return m.rows * divide_up(m.width, 8);
}

/* A thin product takes no more workspace than its operands' size. */
static int64_t workspace_allowed(const assay_context *context, const field *f, const product *job)
{
    const product_size size = size_of_product(job, f->bits);
    const int64_t shortest = smaller(size.m, smaller(size.k, size.n));
    const bool thin =
        shortest < MAX_THIN && larger(size.m, larger(size.k, size.n)) >= THIN_RATIO * shortest;
    const int64_t operands = bytes_of(job->a) + bytes_of(job->b) + bytes_of(job->c);
    return smaller(workspace_available(context), thin ? operands : INT64_MAX);
}

using product_side = int64_t product_size::*;

/* A packed product that keeps within its workspace, by parts of this length along one side. */
struct packed_parts {
    product_side side;
    int64_t length;
    packed_plan plan; /* of a part, but with the whole's cycles, which are infinite if none fits */
};

static product part_along(const product *job, int bits, const packed_parts &parts, int64_t first)
{
    product_size origin = {};
    product_size size = size_of_product(job, bits);
    origin.*parts.side = first;
    size.*parts.side = parts.length;
    return product_part(job, origin, size, bits);
}

/* Fewer granules of m or n, if that makes their tiles whole waves of clusters. */
static int64_t in_whole_waves(const assay_context *context, int64_t granules,
                              int64_t tiles_a_granule)
{
    const int64_t wave = larger(context->gpu.multiprocessors / 2, 1);
    const int64_t fewer = granules * tiles_a_granule / wave * wave / tiles_a_granule;
    return fewer > 0 ? fewer : granules;
}

/* Shortens the parts until one fits in the allowed bytes. */
static packed_parts cut_along(const assay_context *context, const field *f, const product *job,
                              packed_parts parts, int64_t allowed, bool wgmma)
{
    const product_size size = size_of_product(job, f->bits);
    const bool cuts_k = parts.side == &product_size::k;
    while (parts.plan.workspace_bytes > allowed) {
        const double fraction = 0.9 * double(allowed) / double(parts.plan.workspace_bytes);
        int64_t granules = int64_t(fraction * double(parts.length)) / PART_GRANULE;
        if (granules == 0) {
            parts.plan.cycles = INFINITY;
            return parts;
        }
        if (!cuts_k) {
            const int64_t across =
                divide_up(parts.side == &product_size::m ? size.n : size.m, PART_GRANULE);
            granules =
                in_whole_waves(context, granules, across * (parts.plan.planes ? 1 : f->bits));
        }
        parts.length = granules * PART_GRANULE;
        const product first = part_along(job, f->bits, parts, 0);
        parts.plan = plan_packed(context, f, &first, wgmma);
    }
    /* Each part of k after the first reads C and writes it again. */
    const double count = double(size.*parts.side) / double(parts.length);
    parts.plan.cycles = count * parts.plan.cycles +
                        cuts_k * (count - 1) * 2 * double(bytes_of(job->c)) / PASS_BYTES_A_CYCLE;
    return parts;
}

/* Parts of m or n may have too few tiles to fill the GPU, and pack the other operand each time.
 * Parts of k do neither, but go over C again. So each side is tried. */
static packed_parts fit_packed(const assay_context *context, const field *f, const product *job,
                               bool wgmma)
{
    const int64_t allowed = workspace_allowed(context, f, job);
    const product_size size = size_of_product(job, f->bits);
    const packed_plan whole = plan_packed(context, f, job, wgmma);
    const auto cut = [&](product_side side) {
        return cut_along(context, f, job, {side, size.*side, whole}, allowed, wgmma);
    };
    const auto faster = [](packed_parts a, packed_parts b) {
        return b.plan.cycles < a.plan.cycles ? b : a;
    };
    return faster(faster(cut(&product_size::m), cut(&product_size::n)), cut(&product_size::k));
}

static void multiply_in_parts(assay_context *context, const field *f, const product *job,
                              packed_parts parts, bool wgmma)
{
    const int64_t whole = size_of_product(job, f->bits).*parts.side;
    for (int64_t first = 0; first < whole; first += parts.length) {
        /* A very short last part would lay out the workspace differently, and so enlarge it. */
        const int64_t left = whole - first;
        if (left > parts.length && 2 * left < 3 * parts.length) {
            parts.length = round_up(divide_up(left, 2), PART_GRANULE);
        }
        multiply_packed(context, f, part_along(job, f->bits, parts, first), parts.plan, wgmma);
    }
}

static void multiply_on_tensor_cores(assay_context *context, const field *f, const product *job,
                                     bool wgmma)
{
    /* With so many terms in every dimension, planning a fused product would only waste time. */
    const int64_t always_packed = f->bits == 1 ? 2048 : 512;
    const product_size size = size_of_product(job, f->bits);
    const packed_parts packed = fit_packed(context, f, job, wgmma);
    const bool large = smaller(size.m, smaller(size.k, size.n)) >= always_packed;
    if (!large || !isfinite(packed.plan.cycles)) {
        const fused_plan fused = plan_fused(context, f, job);
        if (fused.cycles < packed.plan.cycles) {
            multiply_fused(context, f, fused, wgmma);
            return;
        }
    }
    multiply_in_parts(context, f, job, packed, wgmma);
}

static void multiply(assay_context *context, const field *f, const product *job, bool wgmma)
{
    /* Only the packed kernels read B before they write C, or take rows of bits at any address. */
    const bool whole_words =
        f->bits == 8 ||
        (has_aligned_rows(job->a, 8) && has_aligned_rows(job->b, 8) && has_aligned_rows(job->c, 8));
    if (job->b_rows || !whole_words) {
        multiply_packed(context, f, *job, plan_packed(context, f, job, wgmma), wgmma);
    } else if (suits_combining(f, job)) {
        multiply_by_combining(context, f, job);
    } else {
        multiply_on_tensor_cores(context, f, job, wgmma);
    }
}

void cuda_multiply_wgmma(assay_context *context, const field *f, const product *job)
{
    multiply(context, f, job, true);
}

void cuda_multiply_mma(assay_context *context, const field *f, const product *job)
{
    multiply(context, f, job, false);
}
