/* What every product on the CPU does before a kernel runs: it chooses the cheapest for the shape,
 * shares the work among threads, and transposes B if the kernel needs that. */
#include "field/cpu.h"

#include <math.h>

enum {
    /* A thread's part is whole tiles of every kernel, and whole cache lines. */
    PART_ROWS = 32,
    PART_BITS = 512,
    /* B is transposed a panel at a time, which stays in L2. The packed kernels' panels are as
     * large, and as deep. */
    PANEL_BITS = 8 << 19,
    PANEL_DEPTH_BITS = 2048,
    /* With fewer rows, a look at the first and the last is a noticeable share of the work. */
    MIN_TRIMMED_ROWS = 64,
};

/* A product and the way to do it. */
typedef struct {
    const field *field;
    const cpu_kernels *kernels;
    const product_kernel *kernel;
    bool transposes_b;
} plan;

static double blocks(int64_t size, int64_t side)
{
    return (double)(((size - 1) >> __builtin_ctzll((uint64_t)side)) + 1);
}

static double estimate_cycles(const product_kernel *kernel, product_size size, bool transposes_b,
                              int bits)
{
    const double m = blocks(size.m, kernel->block.m);
    const double k = blocks(size.k, kernel->block.k);
    const double n = blocks(size.n, kernel->block.n);
    const double cycles = m * k * (kernel->cycles.a + n * kernel->cycles.product) +
                          n * (k * kernel->cycles.b + m * kernel->cycles.c);
    if (!transposes_b) {
        return cycles;
    }
    /* A transpose goes by squares that are a word wide. */
    const double cycles_a_word = 2;
    const int64_t side = bits == 1 ? 64 : 8;
    return cycles + blocks(size.k, side) * blocks(size.n, side) * (double)side * cycles_a_word;
}

/* Returns the cycles that the choice should take. */
static double choose_kernel(plan *how, const product *job)
{
    const int bits = how->field->bits;
    const product_kernel *const *kernels =
        bits == 1 ? how->kernels->gf2_products : how->kernels->gf256_products;
    how->kernel = kernels[0];
    double least = INFINITY;
    for (int i = 0; i < MAX_PRODUCT_KERNELS && kernels[i]; i++) {
        const bool transposes_b = kernels[i]->b_transposed != job->b_transposed;
        const double cycles =
            estimate_cycles(kernels[i], size_of_product(job, bits), transposes_b, bits);
        if (cycles < least) {
            how->kernel = kernels[i];
            how->transposes_b = transposes_b;
            least = cycles;
        }
    }
    return least;
}

/* The most of a B with these dimensions that is transposed at once. */
static product_size panel_size(product_size size, int bits)
{
    const int64_t unit = PART_BITS / bits;
    const int64_t entries = PANEL_BITS / bits;
    const int64_t k = larger(PANEL_DEPTH_BITS / bits, entries / round_up(size.n, 64) / unit * unit);
    const int64_t n = larger(unit, entries / round_up(smaller(k, size.k), 64) / unit * unit);
    return (product_size){size.m, smaller(k, size.k), smaller(n, size.n)};
}

/* Space for a panel of B as the kernel wants it, with rows of whole words. */
static matrix transposed_panel(const plan *how, product_size panel, uint8_t *data)
{
    const bool along_k = how->kernel->b_transposed;
    const int64_t width = (along_k ? panel.k : panel.n) * how->field->bits;
    /* Rows a power of two apart would share a few sets of the cache. */
    const int64_t stride = width > PART_BITS ? (divide_up(width, PART_BITS) | 1) * PART_BITS / 8
                                             : round_up(width, 64) / 8;
    return (matrix){data, along_k ? panel.n : panel.k, width, stride};
}

static int64_t scratch_bytes(const plan *how, product_size panel)
{
    const matrix transposed = how->transposes_b ? transposed_panel(how, panel, NULL) : (matrix){0};
    return round_up(how->kernel->scratch_bytes + transposed.rows * transposed.stride,
                    PART_BITS / 8);
}

static void multiply_part(const plan *how, const product *job, product_size panel, uint8_t *scratch)
{
    const int bits = how->field->bits;
    const product_size size = size_of_product(job, bits);
    if (!how->transposes_b) {
        how->kernel->run(how->field, job, scratch);
        return;
    }
    const matrix space = transposed_panel(how, panel, scratch + how->kernel->scratch_bytes);
    for (int64_t n = 0; n < size.n; n += panel.n) {
        for (int64_t k = 0; k < size.k; k += panel.k) {
            product part = product_part(job, (product_size){0, k, n}, panel, bits);
            const matrix transposed =
                matrix_block(space, 0, 0, part.b.width / bits, part.b.rows * bits);
            how->kernels->transpose(how->field, transposed, part.b, NULL);
            part.b = transposed;
            part.b_transposed = !part.b_transposed;
            how->kernel->run(how->field, &part, scratch);
        }
    }
}

/* The size of a thread's part. Cutting k needs a C for each thread, so it is for a small C only. */
static product_size choose_part(const plan *how, product_size size, int threads)
{
    const int bits = how->field->bits;
    const int64_t unit = PART_BITS / bits;
    const int64_t depth = round_up(divide_up(size.k, threads), unit);
    if (depth >= 4 * larger(larger(size.m, size.n), unit)) {
        return (product_size){size.m, depth, size.n};
    }
    product_size best = size;
    for (int across = 1; across <= threads; across++) {
        const product_size part = {
            smaller(size.m, round_up(divide_up(size.m, threads / across), PART_ROWS)), size.k,
            smaller(size.n, round_up(divide_up(size.n, across), unit))};
        if (estimate_cycles(how->kernel, part, how->transposes_b, bits) <
            estimate_cycles(how->kernel, best, how->transposes_b, bits)) {
            best = part;
        }
    }
    return best;
}

static void multiply_in_threads(assay_context *context, const plan *how, const product *job,
                                int threads)
{
    const int bits = how->field->bits;
    const product_size size = size_of_product(job, bits);
    const product_size part = choose_part(how, size, threads);
    const product_size panel = panel_size(part, bits);
    const product_size cuts = {divide_up(size.m, part.m), divide_up(size.k, part.k),
                               divide_up(size.n, part.n)};
    const int64_t parts = cuts.m * cuts.k * cuts.n;
    const int64_t each = scratch_bytes(how, panel);
    uint8_t *scratch = workspace_take(context, ON_HOST, parts * each);
    /* Spare rows keep each thread's sums out of the next one's cache lines. */
    const int64_t spacing = size.m + 2;
    const matrix sums = workspace_matrix(context, ON_HOST, (cuts.k - 1) * spacing, job->c.width);
    if (failed(context)) {
        return;
    }
#pragma omp parallel for num_threads(context_threads(context))
    for (int64_t i = 0; i < parts; i++) {
        const product_size at = {i / cuts.n % cuts.m, i / cuts.n / cuts.m, i % cuts.n};
        product mine = product_part(
            job, (product_size){at.m * part.m, at.k * part.k, at.n * part.n}, part, bits);
        if (at.k > 0) {
            mine.c = matrix_rows(sums, (at.k - 1) * spacing, size.m);
            mine.add = false;
        }
        multiply_part(how, &mine, panel, scratch + i * each);
    }
    for (int64_t row = 0; row < sums.rows; row += spacing) {
        cpu_gather(context, how->field,
                   &(gather){.to = job->c, .from = job->c, .plus = matrix_rows(sums, row, size.m)});
    }
}

/* The same product with B's rows in order, and without those at either end that are zero. That is
 * most of them in a matrix of low rank. */
static product gather_b(assay_context *context, const field *f, const product *job)
{
    const int64_t per_word = 64 / f->bits;
    int64_t first = 0;
    int64_t end = job->a.width / f->bits;
    while (end > 0 && job->b_rows[end - 1] < 0) {
        end--;
    }
    while (first < end && job->b_rows[first] < 0) {
        first++;
    }
    first -= first % per_word;
    const matrix b = workspace_matrix(context, ON_HOST, end - first, job->c.width);
    cpu_gather(context, f, &(gather){.to = b, .from = job->b, .rows = job->b_rows + first});
    return (product){job->c, matrix_columns(job->a, first * f->bits, (end - first) * f->bits), b,
                     .add = job->add};
}

/* Leaves out the rows at either end that add nothing, as most do in eliminating a sparse matrix. */
static product without_zero_rows(const field *f, product job)
{
    const int64_t first = cpu_leading_zero_rows(f, job.a);
    const matrix upwards = {matrix_row(job.a, job.a.rows - 1), job.a.rows - first, job.a.width,
                            -job.a.stride};
    const int64_t rows = upwards.rows - cpu_leading_zero_rows(f, upwards);
    job.a = matrix_rows(job.a, first, rows);
    job.c = matrix_rows(job.c, first, rows);
    return job;
}

static void multiply_plain(assay_context *context, const field *f, const product *job,
                           const cpu_kernels *kernels)
{
    plan how = {.field = f, .kernels = kernels};
    const int threads = cpu_threads_for(context, choose_kernel(&how, job));
    if (threads > 1) {
        multiply_in_threads(context, &how, job, threads);
        return;
    }
    const product_size size = size_of_product(job, f->bits);
    const product_size panel = how.transposes_b ? panel_size(size, f->bits) : size;
    uint8_t *scratch = workspace_take(context, ON_HOST, scratch_bytes(&how, panel));
    if (scratch) {
        multiply_part(&how, job, panel, scratch);
    }
}

void cpu_multiply(assay_context *context, const field *f, const product *job,
                  const cpu_kernels *kernels)
{
    product plain = job->b_rows ? gather_b(context, f, job) : *job;
    if (plain.add && plain.a.rows >= MIN_TRIMMED_ROWS) {
        plain = without_zero_rows(f, plain);
    }
    if (!matrix_is_empty(plain.a)) {
        multiply_plain(context, f, &plain, kernels);
    } else if (!plain.add) {
        cpu_clear(f, plain.c);
    }
}
