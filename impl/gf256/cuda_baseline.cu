/* The baseline elimination over GF(256): Gauss-Jordan, eight columns at a time.
 *
 * The host fetches the eight columns and finds their pivots. The GPU reduces those pivot rows,
 * tabulates their 256 multiples, and clears all other rows by look-up.
 */
#include "core/bytes.h"
#include "core/call.h"
#include "field/cuda.h"
#include "field/cuda_rows.cuh"

#include <string.h>

enum { COLUMNS = 8 };

/* By column. Reduced pivot row j is the sum over t of byte t of mixes[j] times row rows[t]. */
struct pivot_choice {
    int32_t rows[COLUMNS]; /* -1 in a free column */
    uint64_t mixes[COLUMNS];
};

static unsigned byte_of(uint64_t word, int index)
{
    return word >> 8 * index & 0xFF;
}

/* Takes rows in turn until every column has a pivot. Returns how many it found. */
static int find_pivots(pivot_choice &choice, const field *f, const uint64_t *words, bool *taken,
                       int64_t rows)
{
    const uint32_t reduction = f->summary.reduction;
    uint64_t reduced[COLUMNS] = {};
    int found = 0;
    choice = {};
    memset(choice.rows, -1, sizeof choice.rows);
    for (int32_t row = 0; row < rows && found < COLUMNS; row++) {
        uint64_t word = taken[row] ? 0 : words[row];
        uint64_t mix = 0;
        for (int j = 0; j < COLUMNS && word; j++) {
            const unsigned factor = byte_of(word, j);
            word ^= bytes_times(reduced[j], factor, reduction);
            mix ^= bytes_times(choice.mixes[j], factor, reduction);
        }
        if (!word) {
            continue;
        }
        const int lead = __builtin_ctzll(word) / 8;
        const unsigned inverse = field_inverse(&f->summary, byte_of(word, lead));
        word = bytes_times(word, inverse, reduction);
        mix = bytes_times(mix | uint64_t(1) << 8 * lead, inverse, reduction);
        for (int j = 0; j < COLUMNS; j++) {
            const unsigned factor = byte_of(reduced[j], lead);
            reduced[j] ^= bytes_times(word, factor, reduction);
            choice.mixes[j] ^= bytes_times(mix, factor, reduction);
        }
        reduced[lead] = word;
        choice.mixes[lead] = mix;
        choice.rows[lead] = row;
        taken[row] = true;
        found++;
    }
    return found;
}

/* Clearing would turn the pivot rows to zero. Adding 1 to their own factors leaves them reduced. */
static __global__ void reduce_pivot_rows(matrix reduced, matrix rest, matrix factors,
                                         const __grid_constant__ pivot_choice choice,
                                         uint32_t reduction)
{
    await_previous_kernel();
    for_each_item(COLUMNS, matrix_words(rest), [&](int64_t j, int64_t word) {
        uint64_t sum = 0;
        for (int t = 0; t < COLUMNS; t++) {
            sum ^= bytes_times(load_word(rest, choice.rows[t], word),
                               choice.mixes[j] >> 8 * t & 0xFF, reduction);
        }
        put_word(reduced, j, word, sum, false);
        if (word == 0 && choice.rows[j] >= 0) {
            matrix_row(factors, choice.rows[j])[j] ^= 1;
        }
    });
}

void gf256_reduce_baseline(assay_context *context, const field *f, matrix work, int64_t columns,
                           int32_t *pivot_rows)
{
    const workspace_mark start = workspace_top(context);
    const int64_t column_bytes = COLUMNS * work.rows;
    auto *words = static_cast<uint64_t *>(workspace_take(context, ON_HOST, column_bytes));
    auto *taken = static_cast<bool *>(workspace_take(context, ON_HOST, work.rows));
    const matrix factors = {
        static_cast<uint8_t *>(workspace_take(context, ON_DEVICE, column_bytes)), work.rows,
        8 * COLUMNS, COLUMNS};
    const matrix pivot_row_copies = workspace_matrix(context, ON_DEVICE, COLUMNS, work.width);
    const workspace_mark step = workspace_top(context);
    fill_bytes(context, ON_HOST, taken, false, work.rows);

    int64_t rank = 0;
    for (int64_t first = 0; first < columns && rank < work.rows; first += COLUMNS) {
        const matrix rest = matrix_columns(work, 8 * first, work.width);
        const gather copy = {.to = factors, .from = rest};
        cuda_gather(context, f, &copy);
        fetch_bytes(context, ON_DEVICE, words, factors.data, column_bytes);
        if (failed(context)) {
            break;
        }
        pivot_choice choice;
        const int found = find_pivots(choice, f, words, taken, work.rows);
        memcpy(pivot_rows + first, choice.rows, sizeof choice.rows);
        rank += found;
        if (found) {
            const product clear = {rest, factors, matrix_columns(pivot_row_copies, 0, rest.width),
                                   true};
            launch(context, reduce_pivot_rows, shape_for_rows(COLUMNS, matrix_words(rest)), clear.b,
                   rest, factors, choice, f->summary.reduction);
            cuda_multiply_baseline(context, f, &clear);
            workspace_release(context, step);
        }
    }
    workspace_release(context, start);
}
