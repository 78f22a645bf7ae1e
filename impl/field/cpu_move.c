/* Gathers and transposes on the CPU. */
#include "field/cpu.h"

#include <string.h>

typedef uint64_t __attribute__((may_alias, aligned(1))) unaligned_word;

/* Copies, clears and sums of whole rows are most of the work, and need no look at each word.
 * Returns how many words it has dealt with. */
static int64_t move_whole_words(const gather *job, int64_t row)
{
    if (job->words || job->masks || job->ones || job->nonzero) {
        return 0;
    }
    const int64_t source = job->rows ? job->rows[row] : row;
    unaligned_word *to = (void *)matrix_row(job->to, job->to_rows ? job->to_rows[row] : row);
    if (source < 0 || matrix_is_empty(job->from)) {
        const int64_t words = job->plus.data ? 0 : job->to.width / 64;
        memset(to, 0, 8 * (size_t)words);
        return words;
    }
    const unaligned_word *from = (const void *)matrix_row(job->from, source);
    const int64_t words = smaller(job->to.width, job->from.width) / 64;
    if (job->plus.data) {
        const unaligned_word *plus = (const void *)matrix_row(job->plus, row);
#pragma omp simd
        for (int64_t word = 0; word < words; word++) {
            to[word] = from[word] ^ plus[word];
        }
    } else {
        memcpy(to, from, 8 * (size_t)words);
    }
    return words;
}

static uint64_t gather_rows(gather job, int bits, int64_t first, int64_t end)
{
    uint64_t seen = 0;
    for (int64_t row = first; row < end; row++) {
        for (int64_t word = move_whole_words(&job, row); word < matrix_words(job.to); word++) {
            seen |= gather_word(&job, bits, row, word);
        }
    }
    return seen;
}

void cpu_gather(assay_context *context, const field *f, const gather *job)
{
    const int64_t rows = gather_row_count(job);
    const int threads = cpu_threads_for(context, 2.0 * (double)(rows * matrix_words(job->to)));
    uint64_t seen = 0;
    if (threads == 1) {
        seen = gather_rows(*job, f->bits, 0, rows);
    } else {
#pragma omp parallel for num_threads(context_threads(context)) reduction(| : seen)
        for (int part = 0; part < threads; part++) {
            seen |= gather_rows(*job, f->bits, rows * part / threads, rows * (part + 1) / threads);
        }
    }
    if (job->nonzero && seen) {
        *job->nonzero = 1;
    }
}

/* Transposes the square of entries that `64 / bits` words make, by swapping the off-diagonal
 * quarters of ever smaller squares. */
ALWAYS_INLINE void transpose_square(uint64_t *words, int bits)
{
    uint64_t mask = UINT32_MAX;
    UNROLL
    for (int shift = 32; shift >= bits; shift /= 2) {
        const int apart = shift / bits;
        for (int group = 0; group < 64 / bits; group += 2 * apart) {
            for (int i = group; i < group + apart; i++) {
                const uint64_t difference = (words[i] >> shift ^ words[i + apart]) & mask;
                words[i] ^= difference << shift;
                words[i + apart] ^= difference;
            }
        }
        mask ^= mask << shift / 2;
    }
}

/* A band is the rows that make one cache line of the result. */
enum { BAND_WORDS = 8 };

ALWAYS_INLINE void transpose_band(matrix to, matrix from, const int32_t *rows, int64_t band,
                                  int bits)
{
    const int side = 64 / bits;
    const int64_t end = smaller((band + 1) * BAND_WORDS, matrix_words(to));
    for (int64_t from_word = 0; from_word * side < to.rows; from_word++) {
        for (int64_t to_word = band * BAND_WORDS; to_word < end; to_word++) {
            uint64_t square[64];
            for (int i = 0; i < side; i++) {
                const int64_t row = to_word * side + i;
                const bool mapped = rows && row * bits < to.width;
                square[i] = load_word(from, mapped ? rows[row] : row, from_word);
            }
            transpose_square(square, bits);
            for (int i = 0; i < side; i++) {
                put_word(to, from_word * side + i, to_word, square[i], false);
            }
        }
    }
}

void cpu_transpose(assay_context *context, const field *f, matrix to, matrix from,
                   const int32_t *rows)
{
    const bool shared = cpu_threads_for(context, 10.0 * (double)(to.rows * matrix_words(to))) > 1;
    const int64_t bands = divide_up(matrix_words(to), BAND_WORDS);
#pragma omp parallel for num_threads(context_threads(context)) if (shared)
    for (int64_t band = 0; band < bands; band++) {
        if (f->bits == 1) {
            transpose_band(to, from, rows, band, 1);
        } else {
            transpose_band(to, from, rows, band, 8);
        }
    }
}
