/* Reduces one strip on the CPU, in the rounds that window.h describes. */
#include "field/cpu.h"
#include "field/window.h"

#include <string.h>

enum { MAX_WORDS = 8, MAX_COLUMNS = 256, MAX_WINDOW = 320 };

typedef struct {
    uint64_t words[MAX_WORDS];
} strip_row;

typedef struct {
    int count;
    int32_t sources[MAX_WINDOW]; /* -1 once the row holds a pivot */
    strip_row rows[MAX_WINDOW];
    strip_row open;          /* the columns that have no pivot yet */
    int pivots[MAX_COLUMNS]; /* for each column, the row of the window found in this round */
    strip_row pivot_rows[MAX_COLUMNS];
} window;

ALWAYS_INLINE int leading_column(const aliased_word *row, const strip_row *open, int bits)
{
    for (int w = 0; w < strip_width(bits) / 64; w++) {
        if (row[w] & open->words[w]) {
            return (64 * w + __builtin_ctzll(row[w] & open->words[w])) / bits;
        }
    }
    return -1;
}

ALWAYS_INLINE void apply_for(uint32_t *slot, uint32_t application)
{
    *slot = application < *slot ? application : *slot;
}

/* `strip` is the job's, copied to be contiguous. */
ALWAYS_INLINE void fill_window(window *w, matrix strip, const uint8_t *taken, int bits)
{
    uint32_t slots[MAX_WINDOW];
    memset(slots, 0xFF, sizeof slots);
    for (uint32_t row = 0; row < strip.rows; row++) {
        const int lead = leading_column((const void *)matrix_row(strip, row), &w->open, bits);
        if (lead >= 0 && !taken[row]) {
            apply_for(&slots[lead], row);
            apply_for(&slots[filler_slot(row, bits)], row | FILLER);
        }
    }
    w->count = 0;
    for (int slot = 0; slot < window_rows(bits); slot++) {
        const int32_t row = applicant_row(slots[slot]);
        if (row >= 0) {
            w->sources[w->count] = row;
            memcpy(&w->rows[w->count++], matrix_row(strip, row), (size_t)strip_width(bits) / 8);
        }
    }
}

static void eliminate_gf2(window *w, int pivot, int column)
{
    enum { WORDS = 4 };
    w->rows[pivot].words[column / 64] ^= UINT64_C(1) << column % 64;
    const strip_row source = w->rows[pivot];
    for (int i = 0; i < w->count; i++) {
        const uint64_t mask = -(w->rows[i].words[column / 64] >> column % 64 & 1);
        for (int word = 0; word < WORDS; word++) {
            w->rows[i].words[word] ^= source.words[word] & mask;
        }
    }
}

static void eliminate_gf256(window *w, const field *f, int pivot, int column)
{
    const unsigned inverse = field_inverse(&f->summary, row_entry(&w->rows[pivot], column, 8));
    w->rows[pivot].words[column / 8] ^= UINT64_C(1) << 8 * (column % 8);

    /* The pivot row times every low and every high nibble. */
    strip_row multiples[2][16];
    strip_row power = w->rows[pivot];
    for (int bit = 0; bit < 8; bit++) {
        strip_row *table = multiples[bit / 4];
        const int known = 1 << bit % 4;
        table[0] = (strip_row){0};
        for (int i = 0; i < known; i++) {
            for (int word = 0; word < MAX_WORDS; word++) {
                table[known + i].words[word] = table[i].words[word] ^ power.words[word];
            }
        }
        for (int word = 0; word < MAX_WORDS; word++) {
            power.words[word] = bytes_times_x(power.words[word], f->summary.reduction);
        }
    }
    for (int i = 0; i < w->count; i++) {
        const unsigned factor = field_times(f, inverse, row_entry(&w->rows[i], column, 8));
        for (int word = 0; word < MAX_WORDS; word++) {
            w->rows[i].words[word] ^=
                multiples[0][factor & 15].words[word] ^ multiples[1][factor >> 4].words[word];
        }
    }
}

ALWAYS_INLINE int find_pivot(const window *w, int column, int bits)
{
    for (int i = 0; i < w->count; i++) {
        if (w->sources[i] >= 0 && row_entry(&w->rows[i], column, bits)) {
            return i;
        }
    }
    return -1;
}

/* Returns the number of pivots found. */
ALWAYS_INLINE int reduce_window(window *w, const field *f, const strip_job *job, int bits)
{
    int found = 0;
    for (int column = 0; column < strip_width(bits) / bits; column++) {
        const bool worth_a_search = found < w->count && row_entry(&w->open, column, bits);
        const int pivot = w->pivots[column] = worth_a_search ? find_pivot(w, column, bits) : -1;
        if (pivot < 0) {
            continue;
        }
        job->pivot_rows[column] = w->sources[pivot];
        job->taken[w->sources[pivot]] = true;
        w->sources[pivot] = -1;
        w->open.words[column * bits / 64] ^= ((UINT64_C(1) << bits) - 1) << column * bits % 64;
        found++;
        if (bits == 1) {
            eliminate_gf2(w, pivot, column);
        } else {
            eliminate_gf256(w, f, pivot, column);
        }
    }
    return found;
}

static void apply_window(const algebra *with, window *w, const strip_job *job, matrix copy,
                         int found)
{
    const int columns = (int)copy.width / with->field->bits;
    if (found < copy.rows) {
        for (int column = 0; column < columns; column++) {
            w->pivot_rows[column] =
                w->pivots[column] < 0 ? (strip_row){0} : w->rows[w->pivots[column]];
        }
        const matrix s = {(uint8_t *)w->pivot_rows, columns, copy.width, sizeof(strip_row)};
        algebra_multiply(with, (product){.c = job->strip, .a = copy, .b = s, .add = true});
    }
    for (int column = 0; column < columns; column++) {
        if (w->pivots[column] >= 0) {
            memcpy(matrix_row(job->strip, job->pivot_rows[column]), &w->rows[w->pivots[column]],
                   (size_t)copy.width / 8);
        }
    }
}

ALWAYS_INLINE void factor_strip(const algebra *with, const strip_job *job, int bits)
{
    const matrix copy = workspace_matrix(with->context, ON_HOST, job->strip.rows, job->strip.width);
    window *w = workspace_take(with->context, ON_HOST, sizeof *w);
    if (!w) {
        return;
    }
    memset(&w->open, 0xFF, sizeof w->open);
    int open = strip_width(bits) / bits;
    while (open > 0 && *job->taken_count < copy.rows && !failed(with->context)) {
        algebra_gather(with, (gather){.to = copy, .from = job->strip});
        fill_window(w, copy, job->taken, bits);
        if (w->count == 0) {
            return;
        }
        const int found = reduce_window(w, with->field, job, bits);
        open -= found;
        *job->taken_count += found;
        apply_window(with, w, job, copy, found);
    }
}

void cpu_factor_strip(const algebra *with, const strip_job *job)
{
    if (with->field->bits == 1) {
        factor_strip(with, job, 1);
    } else {
        factor_strip(with, job, 8);
    }
}
