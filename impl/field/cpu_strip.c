/* Reduces one strip on the CPU, 64 columns at a time.
 *
 * The window's pivot rows, extended to the strip's width and listed by column, make a matrix N. One
 * product then does the window's row operations to all the other rows: strip += columns · N.
 */
#include "field/cpu_bytes.h"
#include "field/cpu_window.h"

enum { MAX_STRIP_BYTES = 64 };

typedef struct {
    pivot_window window;
    /* By column, and zero for a column that has no new pivot: */
    uint8_t transform[WINDOW_COLUMNS][MAX_STRIP_BYTES];
    uint8_t original[WINDOW_COLUMNS][MAX_STRIP_BYTES];
    uint8_t reduced[WINDOW_COLUMNS][MAX_STRIP_BYTES];
} scratch_space;

static matrix by_column(uint8_t rows[WINDOW_COLUMNS][MAX_STRIP_BYTES], int64_t width)
{
    return (matrix){rows[0], WINDOW_COLUMNS, width, MAX_STRIP_BYTES};
}

/* Makes N for the window that begins at bit `first` of the strip. */
static matrix extend_pivot_rows(const algebra *with, scratch_space *space, matrix strip,
                                int64_t first)
{
    const int bits = with->field->bits;
    const int64_t width = WINDOW_COLUMNS * bits;
    pivot_window *window = &space->window;
    memset(space->transform, 0, sizeof space->transform);
    FOR_EACH_COLUMN (column, window->found) {
        copy_row(space->transform[column], window_slot(window, window->slots[column], bits), width,
                 bits);
    }
    if (strip.width == width) {
        return by_column(space->transform, width);
    }
    memset(space->original, 0, sizeof space->original);
    FOR_EACH_COLUMN (column, window->found) {
        copy_row(space->original[column], matrix_row(strip, window->sources[column]), strip.width,
                 bits);
    }
    memcpy(space->reduced, space->original, sizeof space->reduced);
    algebra_multiply(with, (product){.c = by_column(space->reduced, strip.width),
                                     .a = by_column(space->transform, width),
                                     .b = by_column(space->original, strip.width),
                                     .add = true});
    FOR_EACH_COLUMN (column, window->found) {
        copy_row(space->reduced[column] + first / 8, space->transform[column], width, bits);
    }
    return by_column(space->reduced, strip.width);
}

static void apply_window(const algebra *with, const strip_job *job, scratch_space *space,
                         int64_t first, matrix factors)
{
    const int bits = with->field->bits;
    const matrix reduced = extend_pivot_rows(with, space, job->strip, first);
    algebra_gather(
        with, (gather){.to = factors, .from = matrix_columns(job->strip, first, factors.width)});
    algebra_multiply(with, (product){.c = job->strip, .a = factors, .b = reduced, .add = true});
    FOR_EACH_COLUMN (column, space->window.found) {
        const int32_t row = space->window.sources[column];
        copy_row(matrix_row(job->strip, row), matrix_row(reduced, column), reduced.width, bits);
        job->pivot_rows[first / bits + column] = row;
        job->taken[row] = true;
        ++job->counters->taken;
    }
}

/* In a matrix of low rank most strips are zero, which one pass can tell for all their windows.
 * Returns a width past which the rows without a pivot are zero. */
ALWAYS_INLINE int64_t nonzero_width(const strip_job *job, int bits)
{
    enum { AHEAD = 32 }; /* rows; each is in a cache line of its own */
    const matrix strip = job->strip;
    uint64_t seen[MAX_STRIP_BYTES / 8] = {0};
    for (int64_t row = 0; row < strip.rows && !seen[strip_width(bits) / 64 - 1]; row++) {
        __builtin_prefetch(matrix_row(strip, smaller(row + AHEAD, strip.rows - 1)));
        for (int word = 0; word < strip_width(bits) / 64; word++) {
            seen[word] |= job->taken[row] ? 0 : load_exactly(matrix_row(strip, row) + 8 * word, 8);
        }
    }
    int64_t words = strip_width(bits) / 64;
    while (words > 0 && !seen[words - 1]) {
        words--;
    }
    return 64 * words;
}

/* Pivots are sought in the first `end` bits. */
static void reduce_windows(const algebra *with, const strip_job *job, int64_t end)
{
    const int64_t width = WINDOW_COLUMNS * with->field->bits;
    const int64_t rows = job->strip.rows;
    const matrix factors = cpu_compact_matrix(with->context, rows, width);
    scratch_space *space = workspace_take(with->context, ON_HOST, sizeof *space);
    for (int64_t first = 0; space && first < end && job->counters->taken < rows; first += width) {
        window_begin(&space->window, rows, WINDOW_COLUMNS);
        while (window_search(&space->window, with, matrix_columns(job->strip, first, width),
                             job->taken)) {
            apply_window(with, job, space, first, factors);
        }
    }
}

void cpu_factor_strip(const algebra *with, const strip_job *job)
{
    const int bits = with->field->bits;
    const int64_t end = bits == 1 ? nonzero_width(job, 1) : nonzero_width(job, 8);
    if (end <= WINDOW_COLUMNS * bits) {
        reduce_windows(with, job, end);
        return;
    }
    /* Each window is a pass down the rows, which goes faster if they lie together. */
    strip_job compact = *job;
    compact.strip = cpu_compact_matrix(with->context, job->strip.rows, job->strip.width);
    algebra_gather(with, (gather){.to = compact.strip, .from = job->strip});
    reduce_windows(with, &compact, end);
    algebra_gather(with, (gather){.to = job->strip, .from = compact.strip});
}
