/* The baseline product: the method of the Four Russians, with its tables in global memory.
 *
 * For each word of A's rows, one kernel builds eight tables of all 256 sums of eight generators,
 * and a second adds eight table rows into each part of C. The generators are rows of B over GF(2),
 * and a row times 1, x, ..., x⁷ over GF(256).
 */
#include "field/cuda.h"
#include "field/cuda_rows.cuh"

enum { TABLES = 8, ENTRIES = 256 };

static __global__ void build_tables(matrix tables, matrix b, int bits, uint32_t reduction)
{
    await_previous_kernel();
    for_each_item(tables.rows, matrix_words(tables), [&](int64_t row, int64_t word) {
        const int table = row / ENTRIES;
        const unsigned entry = row % ENTRIES;
        uint64_t sum = 0;
        if (bits == 8) {
            sum = bytes_times(load_word(b, table, word), entry, reduction);
        } else {
            for (int bit = 0; bit < 8; bit++) {
                sum ^= entry >> bit & 1 ? load_word(b, 8 * table + bit, word) : 0;
            }
        }
        put_word(tables, row, word, sum, false);
    });
}

static __global__ void add_table_rows(matrix c, matrix a, matrix tables, bool add)
{
    await_previous_kernel();
    for_each_item(c.rows, tables.width / 128, [&](int64_t row, int64_t pair) {
        const uint64_t indices = load_word(a, row, 0);
        ulonglong2 sum = {};
        if (add) {
            sum = {load_word(c, row, 2 * pair), load_word(c, row, 2 * pair + 1)};
        }
#pragma unroll
        for (int table = 0; table < TABLES; table++) {
            const uint8_t *entry =
                matrix_row(tables, table * ENTRIES + (indices >> 8 * table & 0xFF));
            const ulonglong2 term = __ldg(reinterpret_cast<const ulonglong2 *>(entry) + pair);
            sum = {sum.x ^ term.x, sum.y ^ term.y};
        }
        put_word(c, row, 2 * pair, sum.x, false);
        put_word(c, row, 2 * pair + 1, sum.y, false);
    });
}

void cuda_multiply_baseline(assay_context *context, const field *f, const product *job)
{
    const matrix c = job->c;
    const matrix tables =
        workspace_matrix(context, ON_DEVICE, TABLES * ENTRIES, round_up(c.width, 128));
    matrix b = job->b;
    if (job->b_transposed) {
        b = workspace_matrix(context, ON_DEVICE, job->a.width / f->bits, round_up(c.width, 8));
        cuda_transpose(context, f, b, job->b, nullptr);
    }
    for (int64_t bit = 0; bit < job->a.width; bit += 64) {
        launch(context, build_tables, shape_for_rows(tables.rows, matrix_words(tables)), tables,
               matrix_rows(b, bit / f->bits, 64 / f->bits), f->bits, f->summary.reduction);
        launch(context, add_table_rows, shape_for_rows(c.rows, tables.width / 128), c,
               matrix_columns(job->a, bit, 64), tables, job->add || bit > 0);
    }
}
