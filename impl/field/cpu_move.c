/* Gathers and transposes on the CPU. */
#include "field/cpu.h"
#include "field/cpu_bytes.h"

#include <string.h>

typedef uint64_t __attribute__((may_alias, aligned(1))) unaligned_word;

/* Copies `from_width` bits and fills up with zeros. */
ALWAYS_INLINE void copy_and_pad(uint8_t *to, int64_t width, const uint8_t *from, int64_t from_width,
                                int bits)
{
    if (from_width >= width) {
        copy_row(to, from, width, bits);
        return;
    }
    int64_t done = from_width >> 6 << 6;
    copy_row(to, from, done, bits);
    if (done < from_width) {
        store_bits(to + done / 8, load_bits(from + done / 8, from_width - done, bits), width - done,
                   bits);
        done += 64;
    }
    copy_row(to + done / 8, NULL, width - done, bits);
}

/* Rows of one word would spend most of their time on the choices in `copy_and_pad`. */
ALWAYS_INLINE void copy_words(matrix to, matrix from, int bits)
{
    const int64_t copied = from.width > 0 ? from.rows : 0;
    for (int64_t row = 0; row < copied; row++) {
        store_bits(matrix_row(to, row), load_bits(matrix_row(from, row), from.width, bits),
                   to.width, bits);
    }
    for (int64_t row = copied; row < to.rows; row++) {
        store_bits(matrix_row(to, row), 0, to.width, bits);
    }
}

static bool is_contiguous(matrix m)
{
    return !matrix_is_empty(m) && m.width == 8 * m.stride;
}

/* Copies and clears of rows are most of the work, and need no look at each word. */
ALWAYS_INLINE void copy_rows(gather job, int64_t first, int64_t end, int bits)
{
    const matrix targets = matrix_rows(job.to, first, end - first);
    const matrix sources = matrix_rows(job.from, first, end - first);
    const bool in_order = !job.rows && !job.to_rows;
    if (in_order && is_contiguous(targets) && is_contiguous(sources) &&
        sources.width == targets.width && sources.rows == targets.rows) {
        memcpy(targets.data, sources.data, (size_t)(targets.rows * targets.stride));
        return;
    }
    if (in_order && targets.width <= 64) {
        copy_words(targets, sources, bits);
        return;
    }
    for (int64_t row = first; row < end; row++) {
        const int64_t source = job.rows ? job.rows[row] : row;
        uint8_t *to = matrix_row(job.to, job.to_rows ? job.to_rows[row] : row);
        if (source < 0 || source >= job.from.rows || job.from.width == 0) {
            copy_row(to, NULL, job.to.width, bits);
        } else {
            copy_and_pad(to, job.to.width, matrix_row(job.from, source), job.from.width, bits);
        }
    }
}

/* A fast path for a sum of two rows, and for the zero rows of a low-rank result. Returns how many
 * words of this row it has written. */
static int64_t move_whole_words(const gather *job, int64_t row)
{
    const int64_t source = job->rows ? job->rows[row] : row;
    unaligned_word *to = (void *)matrix_row(job->to, job->to_rows ? job->to_rows[row] : row);
    if (source < 0 && !job->plus.data && (!job->ones || job->ones[row] < 0)) {
        memset(to, 0, 8 * (size_t)(job->to.width / 64));
        return job->to.width / 64;
    }
    if (source < 0 || !job->plus.data || job->words || job->masks || job->ones || job->nonzero) {
        return 0;
    }
    const unaligned_word *from = (const void *)matrix_row(job->from, source);
    const unaligned_word *plus = (const void *)matrix_row(job->plus, row);
    const int64_t words = smaller(job->to.width, job->from.width) / 64;
#pragma omp simd
    for (int64_t word = 0; word < words; word++) {
        to[word] = from[word] ^ plus[word];
    }
    return words;
}

static uint64_t gather_rows(gather job, int bits, int64_t first, int64_t end)
{
    if (!(job.plus.data || job.words || job.masks || job.ones || job.nonzero)) {
        if (bits == 1) {
            copy_rows(job, first, end, 1);
        } else {
            copy_rows(job, first, end, 8);
        }
        return 0;
    }
    uint64_t seen = 0;
    for (int64_t row = first; row < end; row++) {
        for (int64_t word = move_whole_words(&job, row); word < matrix_words(job.to); word++) {
            seen |= gather_word(&job, bits, row, word, gather_source(&job, word));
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

void cpu_clear(const field *f, matrix m)
{
    for (int64_t row = 0; row < m.rows; row++) {
        copy_row(matrix_row(m, row), NULL, m.width, f->bits);
    }
}

ALWAYS_INLINE int64_t count_zero_rows(matrix m, int bits)
{
    const int64_t words = (m.width - 1) / 64;
    for (int64_t row = 0; row < m.rows; row++) {
        const uint8_t *bytes = matrix_row(m, row);
        uint64_t seen = load_bits(bytes + 8 * words, m.width - 64 * words, bits);
        for (int64_t word = 0; word < words; word++) {
            seen |= load_exactly(bytes + 8 * word, 8);
        }
        if (seen) {
            return row;
        }
    }
    return m.rows;
}

int64_t cpu_leading_zero_rows(const field *f, matrix m)
{
    if (m.width == 0) {
        return m.rows;
    }
    return f->bits == 1 ? count_zero_rows(m, 1) : count_zero_rows(m, 8);
}

/* Threads take bands of the result's columns, or of its rows if those are the more. */
void cpu_transpose(assay_context *context, const field *f, matrix to, matrix from,
                   const int32_t *rows)
{
    const int bits = f->bits;
    const int threads = cpu_threads_for(context, 5.0 * (double)(to.rows * matrix_words(to)));
    const bool by_rows = to.rows > to.width / bits;
    const int64_t band = round_up(divide_up(by_rows ? to.rows : to.width / bits, threads), 64);
#pragma omp parallel for num_threads(context_threads(context)) if (threads > 1)
    for (int64_t part = 0; part < threads; part++) {
        const int64_t first = part * band;
        const matrix piece =
            by_rows ? matrix_rows(to, first, band) : matrix_columns(to, first * bits, band * bits);
        if (matrix_is_empty(piece)) {
            continue;
        }
        if (by_rows) {
            cpu_portable.transpose(f, piece, matrix_columns(from, first * bits, band * bits), rows);
        } else if (rows) {
            cpu_portable.transpose(f, piece, from, rows + first);
        } else {
            cpu_portable.transpose(f, piece, matrix_rows(from, first, band), NULL);
        }
    }
}
