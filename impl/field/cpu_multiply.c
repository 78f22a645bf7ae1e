/* What every product on the CPU does before its kernel runs. */
#include "field/cpu.h"

#include <omp.h>

enum {
    /* A thread's part of C is whole tiles of every kernel, and whole cache lines. */
    PART_ROWS = 32,
    PART_BYTES = 64,
};

typedef struct {
    int64_t rows, width;
} part_size;

/* Each thread repacks its own rows of A and columns of B, so square parts waste the least. */
static part_size choose_part(matrix c, int bits, int threads)
{
    part_size best = {c.rows, c.width};
    double least = 0;
    for (int across = 1; across <= threads; across++) {
        const part_size part = {round_up(divide_up(c.rows, threads / across), PART_ROWS),
                                round_up(divide_up(c.width, across), 8 * PART_BYTES)};
        const double repacking = 128.0 / bits;
        const double cost = ((double)part.rows + repacking) * ((double)part.width + 1024);
        if (across == 1 || cost < least) {
            best = part;
            least = cost;
        }
    }
    return best;
}

static matrix plain_b(assay_context *context, const field *f, const product *job)
{
    if (!job->b_rows && !job->b_transposed) {
        return job->b;
    }
    const matrix b = workspace_matrix(context, ON_HOST, job->a.width / f->bits, job->c.width);
    if (job->b_transposed) {
        cpu_transpose(context, f, b, job->b, NULL);
    } else {
        cpu_gather(context, f, &(gather){.to = b, .from = job->b, .rows = job->b_rows});
    }
    return b;
}

void cpu_multiply(assay_context *context, const field *f, const product *job, cpu_product *kernel,
                  int64_t scratch_bytes)
{
    const matrix c = job->c;
    const matrix b = plain_b(context, f, job);
    /* A cycle does 64 multiply-adds over GF(256), or 4096 over GF(2). */
    const double cycles = (double)c.rows * (double)job->a.width * (double)c.width / 4096;
    const part_size part = choose_part(c, f->bits, cpu_threads_for(context, cycles));
    const int64_t across = divide_up(c.width, part.width);
    const int64_t parts = across * divide_up(c.rows, part.rows);
    uint8_t *scratch = workspace_take(context, ON_HOST, parts * scratch_bytes);
    if (!scratch) {
        return;
    }
    if (!job->add) {
        cpu_gather(context, f, &(gather){.to = c});
    }
    if (parts == 1) {
        kernel(f, c, job->a, b, scratch);
        return;
    }
#pragma omp parallel for num_threads(context_threads(context))
    for (int64_t i = 0; i < parts; i++) {
        const int64_t row = i / across * part.rows;
        const int64_t bit = i % across * part.width;
        kernel(f, matrix_block(c, row, bit, part.rows, part.width),
               matrix_rows(job->a, row, part.rows), matrix_columns(b, bit, part.width),
               scratch + i * scratch_bytes);
    }
}
