/* Gauss-Jordan elimination in one level, 64 columns at a time.
 *
 * The window (cpu_window.h) finds the k pivots of those columns and their k × k transform T. Their
 * rows P move up to follow the earlier pivot rows, and the rest is two products:
 *
 *     P = T·P        X += X[pivot columns] · P, for all other rows X
 *
 * Every size follows the rank, and nothing is kept for a column without a pivot. So wide, tall and
 * low-rank matrices cost what their thin products do.
 */
#include "field/cpu_direct.h"
#include "field/cpu_window.h"

/* How much of the matrix one thread updates at a time. Copies of that much stay in L2. */
enum { BLOCK_ROWS = 4096, BLOCK_BITS = 8 * 4096 };

/* Consecutive pivot columns of a window: where they are, and where among the pivot columns. */
typedef struct {
    int from, to;
    uint64_t columns;
} column_run;

typedef struct {
    pivot_window window;
    int64_t first; /* the window's first column */
    int count;     /* of its pivots */
    int run_count;
    column_run runs[WINDOW_COLUMNS / 2];
    uint8_t order[WINDOW_COLUMNS]; /* for each pivot, its row, counting from the first of them */
    uint8_t sorted[WINDOW_COLUMNS * WINDOW_COLUMNS], transform[WINDOW_COLUMNS * WINDOW_COLUMNS];
    matrix factors, originals; /* a block of X[pivot columns], and one of P */
} step;

static void swap_rows(reduced_form *form, int64_t i, int64_t j, int64_t first_bit, int bits)
{
    uint8_t *x = matrix_row(form->work, i);
    uint8_t *y = matrix_row(form->work, j);
    for (int64_t bit = first_bit; bit < form->work.width; bit += 64) {
        const int64_t left = form->work.width - bit;
        const uint64_t word = load_bits(x + bit / 8, left, bits);
        store_bits(x + bit / 8, load_bits(y + bit / 8, left, bits), left, bits);
        store_bits(y + bit / 8, word, left, bits);
    }
    if (form->origins) {
        const int32_t origin = form->origins[i];
        form->origins[i] = form->origins[j];
        form->origins[j] = origin;
    }
}

/* Brings the window's pivot rows up to the earlier ones, in any order. */
ALWAYS_INLINE void raise_pivot_rows(reduced_form *form, step *s, int bits)
{
    const pivot_window *window = &s->window;
    s->count = __builtin_popcountll(window->found);
    uint64_t vacant = low_bits(s->count);
    FOR_EACH_COLUMN (column, window->found) {
        const int32_t row = window->sources[column];
        vacant ^= row < s->count ? UINT64_C(1) << row : 0;
    }
    int pivot = 0;
    FOR_EACH_COLUMN (column, window->found) {
        int32_t row = window->sources[column];
        if (row >= s->count) {
            swap_rows(form, form->rank + row, form->rank + first_column(vacant), s->first * bits,
                      bits);
            row = first_column(vacant);
            vacant &= vacant - 1;
        }
        form->pivots[form->rank + pivot] = (int32_t)(s->first + column);
        s->order[pivot++] = (uint8_t)row;
    }
}

static void list_runs(step *s)
{
    s->run_count = 0;
    int to = 0;
    for (uint64_t rest = s->window.found; rest;) {
        /* A carry from the lowest bit clears the lowest run. */
        const uint64_t others = rest & (rest + (rest & -rest));
        s->runs[s->run_count++] = (column_run){first_column(rest), to, rest ^ others};
        to += __builtin_popcountll(rest ^ others);
        rest = others;
    }
}

/* Copies the entries of `from` in the window's pivot columns, side by side. */
ALWAYS_INLINE void take_pivot_columns(matrix to, matrix from, const step *s, int bits)
{
    for (int i = 0; i < s->run_count; i++) {
        const column_run run = s->runs[i];
        const int length = 64 - __builtin_clzll(run.columns) - run.from;
        for (int64_t row = 0; row < to.rows; row++) {
            uint8_t *target = matrix_row(to, row);
            if (bits == 1) {
                const uint64_t entries = load_exactly(matrix_row(from, row), 8) & run.columns;
                const uint64_t earlier = i > 0 ? load_exactly(target, 8) : 0;
                store_bytes(target, earlier | entries >> (run.from - run.to), 8);
            } else {
                copy_row(target + run.to, matrix_row(from, row) + run.from, 8 * length, 8);
            }
        }
    }
}

/* T, with its rows and columns in the order of the pivots. */
ALWAYS_INLINE matrix make_transform(step *s, int bits)
{
    const int64_t stride = WINDOW_COLUMNS / 8 * bits;
    const matrix sorted = {s->sorted, s->count, WINDOW_COLUMNS * bits, stride};
    const matrix t = {s->transform, s->count, s->count * bits, stride};
    int pivot = 0;
    FOR_EACH_COLUMN (column, s->window.found) {
        uint8_t *row = matrix_row(sorted, pivot++);
        memcpy(row, window_slot(&s->window, s->window.slots[column], bits), (size_t)stride);
        add_entry(row, column, 1, bits);
    }
    take_pivot_columns(t, sorted, s, bits);
    return t;
}

/* Clears the pivot columns in rows `row` to `end`, as far as `block` is concerned. */
ALWAYS_INLINE void reduce_rows(const reduced_form *form, const algebra *with, const step *s,
                               matrix block, int64_t row, int64_t end, int bits)
{
    const matrix columns = matrix_columns(form->work, s->first * bits, WINDOW_COLUMNS * bits);
    for (; row < end; row += s->factors.rows) {
        const matrix factors = matrix_block(s->factors, 0, 0, end - row, s->count * bits);
        take_pivot_columns(factors, matrix_rows(columns, row, factors.rows), s, bits);
        algebra_multiply(with, (product){.c = matrix_rows(block, row, factors.rows),
                                         .a = factors,
                                         .b = matrix_rows(block, form->rank, s->count),
                                         .add = true});
    }
}

/* Goes from right to left, since every block needs the window's columns as they were. */
ALWAYS_INLINE void update(const reduced_form *form, const algebra *with, step *s, int bits)
{
    const matrix right = matrix_columns(form->work, s->first * bits, form->work.width);
    const int64_t width = s->originals.width;
    list_runs(s);
    const matrix transform = make_transform(s, bits);
    for (int64_t bit = (right.width - 1) / width * width; bit >= 0; bit -= width) {
        const matrix block = matrix_columns(right, bit, width);
        const matrix pivot_rows = matrix_rows(block, form->rank, s->count);
        const matrix originals = matrix_block(s->originals, 0, 0, s->count, block.width);
        for (int i = 0; i < s->count; i++) {
            copy_row(matrix_row(originals, i), matrix_row(pivot_rows, s->order[i]), block.width,
                     bits);
        }
        algebra_multiply(with, (product){.c = pivot_rows, .a = transform, .b = originals});
        reduce_rows(form, with, s, block, 0, form->rank_only ? 0 : form->rank, bits);
        reduce_rows(form, with, s, block, form->rank + s->count, block.rows, bits);
    }
}

/* A second search may find pivots to the left of the first one's. */
static void sort_pivot_rows(reduced_form *form, int64_t first_row, int64_t first_bit, int bits)
{
    for (int64_t row = first_row; row < form->rank; row++) {
        int64_t least = row;
        for (int64_t other = row + 1; other < form->rank; other++) {
            least = form->pivots[other] < form->pivots[least] ? other : least;
        }
        if (least != row) {
            const int32_t column = form->pivots[least];
            form->pivots[least] = form->pivots[row];
            form->pivots[row] = column;
            swap_rows(form, row, least, first_bit, bits);
        }
    }
}

ALWAYS_INLINE void reduce_window(reduced_form *form, const algebra *with, step *s, int bits)
{
    const int64_t columns = smaller(WINDOW_COLUMNS, form->columns - s->first);
    const matrix strip = matrix_columns(form->work, s->first * bits, columns * bits);
    const int64_t first_row = form->rank;
    int searches = 0;
    window_begin(&s->window, strip.rows, columns);
    while (window_search(&s->window, with, matrix_rows(strip, form->rank, strip.rows), NULL)) {
        raise_pivot_rows(form, s, bits);
        const bool last = form->rank + s->count == strip.rows ||
                          (s->window.complete && s->first + columns == form->columns);
        if (!(last && form->rank_only)) {
            update(form, with, s, bits);
        }
        form->rank += s->count;
        searches++;
    }
    if (searches > 1 && !form->rank_only) {
        sort_pivot_rows(form, first_row, s->first * bits, bits);
    }
}

/* Passes columns in which the rows without a pivot are all zero. Looking along the rows is faster
 * than a search of each window, so it takes stretches that double. */
static int64_t skip_zeros(const reduced_form *form, const field *f, int64_t first)
{
    const matrix rest =
        matrix_block(form->work, form->rank, 0, form->work.rows, form->columns * f->bits);
    int64_t length = WINDOW_COLUMNS;
    while (first < form->columns &&
           cpu_is_zero(f, matrix_columns(rest, first * f->bits, length * f->bits))) {
        first += length;
        length *= 2;
    }
    return first;
}

void cpu_gauss_jordan(reduced_form *form, const algebra *with)
{
    assay_context *context = with->context;
    const int bits = with->field->bits;
    const int64_t threads = context_threads(context);
    const matrix work = form->work;
    const int64_t most = smaller(WINDOW_COLUMNS, smaller(work.rows, form->columns));
    step s;
    s.factors = cpu_compact_matrix(context, smaller(work.rows, threads * BLOCK_ROWS), most * bits);
    s.originals = cpu_compact_matrix(context, most, smaller(work.width, threads * BLOCK_BITS));
    form->rank = 0;
    s.first = 0;
    while (s.first < form->columns && form->rank < work.rows && !failed(context)) {
        const int64_t rank = form->rank;
        if (bits == 1) {
            reduce_window(form, with, &s, 1);
        } else {
            reduce_window(form, with, &s, 8);
        }
        s.first += WINDOW_COLUMNS;
        if (form->rank == rank) {
            s.first = skip_zeros(form, with->field, s.first);
        }
    }
}
