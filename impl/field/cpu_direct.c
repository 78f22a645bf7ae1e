/* Every answer of elimination, read off the reduced form that cpu_gauss_jordan.c makes. */
#include "field/cpu_direct.h"
#include "field/cpu_window.h"

#include <stdlib.h>

enum {
    /* Up to this many rows or columns, the blocked algorithm's deeper products do not make up for
     * its extra work. */
    MAX_DIRECT_GF2 = 1024,
    MAX_DIRECT_GF256 = 256,
    /* A random matrix with this many spare rows or columns is all but sure to have full rank. */
    SPARE = 32,
    /* Reducing only a corner saves enough to pay even at this many times those sizes. */
    CORNER_REACH = 4,
    /* Rows are padded to this, for the products' sake, while the whole stays small. */
    PADDED_BITS = 256,
    MAX_PADDED_BITS = 8 << 16,
    L1_WAY_BYTES = 4096,
};

static matrix right_hand_side(const reduced_form *form, const elimination *job)
{
    return matrix_columns(form->work, round_up(job->a.width, 64), right_hand_width(job));
}

/* A copy of A, and beside it the right-hand side. */
static matrix copy_system(const algebra *with, const elimination *job)
{
    const int bits = with->field->bits;
    const int64_t rows = job->a.rows;
    const int64_t left = round_up(job->a.width, 64);
    int64_t width = left + round_up(right_hand_width(job), 64);
    if (width > 64 && rows * width <= MAX_PADDED_BITS) {
        width = round_up(width, PADDED_BITS);
    }
    /* Long rows a power of two apart would share a few sets of the cache. */
    const int64_t stride = width / 8 + (width % 2048 == 0 ? 64 : 0);
    const matrix work = {workspace_take(with->context, ON_HOST, rows * stride), rows, width,
                         stride};
    if (!work.data) {
        return work;
    }
    /* Whole words copy faster, and columns past A's are carried along to no effect. */
    matrix a = job->a;
    a.width = 8 * row_bytes(a.width, bits);
    algebra_gather(with, (gather){.to = work, .from = a});
    if (job->goal == WANT_SOLUTION) {
        algebra_gather(with, (gather){.to = matrix_columns(work, left, width), .from = job->b});
    }
    for (int64_t row = 0; job->goal == WANT_INVERSE && row < rows; row++) {
        add_entry(matrix_row(work, row) + left / 8, row, 1, bits);
    }
    return work;
}

/* False if the context has failed. */
static bool reduce(reduced_form *form, const algebra *with, const elimination *job, matrix work)
{
    *form = (reduced_form){.work = work,
                           .columns = job->a.width / with->field->bits,
                           .rank_only = job->goal == WANT_RANK};
    form->pivots = new_indices(with, smaller(work.rows, form->columns));
    form->origins = job->rows ? new_indices(with, work.rows) : NULL;
    for (int32_t row = 0; form->origins && row < work.rows; row++) {
        form->origins[row] = row;
    }
    if (!failed(with->context)) {
        cpu_gauss_jordan(form, with);
    }
    return !failed(with->context);
}

/* A tall matrix whose first rows have full rank has their reduced form, and no solution but
 * theirs. A wide one whose first columns do has their rank. Says whether it found such a corner. */
static bool reduce_corner(reduced_form *form, const algebra *with, const elimination *job)
{
    const int bits = with->field->bits;
    const int64_t full = smaller(job->a.rows, job->a.width / bits);
    const int64_t length =
        job->goal == WANT_RANK ? larger(job->a.rows, job->a.width / bits) : job->a.rows;
    const workspace_mark mark = workspace_top(with->context);
    /* A sparse matrix needs a longer corner. Those that fail waste a third of the whole at most. */
    for (int64_t side = full + SPARE; 4 * side <= length; side *= 8) {
        elimination corner = *job;
        corner.a = matrix_block(job->a, 0, 0, side, side * bits);
        corner.b = matrix_rows(job->b, 0, side);
        if (reduce(form, with, &corner, copy_system(with, &corner)) && form->rank == full) {
            return true;
        }
        workspace_release(with->context, mark);
    }
    return false;
}

/* Whether X solves the equations that the form left out, if it is that of a corner. */
static bool solves_the_rest(const algebra *with, const reduced_form *form, const elimination *job,
                            matrix x)
{
    const matrix a = matrix_rows(job->a, form->work.rows, job->a.rows);
    if (a.rows == 0) {
        return true;
    }
    const matrix residual = cpu_compact_matrix(with->context, a.rows, x.width);
    algebra_gather(with,
                   (gather){.to = residual, .from = matrix_rows(job->b, form->work.rows, a.rows)});
    algebra_multiply(with, (product){.c = residual, .a = a, .b = x, .add = true});
    return cpu_is_zero(with->field, residual);
}

static void write_solution(const algebra *with, const reduced_form *form, const elimination *job)
{
    const matrix right = right_hand_side(form, job);
    const matrix x = matrix_rows(right, 0, form->rank);
    const bool solvable = cpu_is_zero(with->field, matrix_rows(right, form->rank, right.rows)) &&
                          solves_the_rest(with, form, job, x);
    if (!solvable || form->rank < job->out.rows) {
        algebra_gather(with, (gather){.to = job->out});
    }
    if (solvable) {
        algebra_gather(with, (gather){.to = job->out, .from = x, .to_rows = form->pivots});
    }
    *job->statuses = solvable ? ASSAY_OK : failure_status(job->goal);
}

/* The next free columns, all in one window of 64, and the rows of N that get their vectors. */
typedef struct {
    int64_t first;
    uint64_t columns;
    matrix out;
} free_columns;

/* A free column's vector is that column of the reduced form, spread out to the pivot columns. Only
 * the first `pivots` rows reach these columns. */
static void write_vectors(const algebra *with, const reduced_form *form, free_columns free,
                          int64_t pivots)
{
    enum { PIECE = 256 }; /* columns of N that are made at once */
    const int bits = with->field->bits;
    const matrix columns = matrix_columns(form->work, free.first * bits, WINDOW_COLUMNS * bits);
    uint64_t buffer[WINDOW_COLUMNS * PIECE / 8];
    int32_t rows[PIECE];
    for (int32_t pivot = 0; pivot < pivots;) {
        const int64_t start = form->pivots[pivot] / PIECE * PIECE;
        const matrix piece = matrix_columns(free.out, start * bits, PIECE * bits);
        const matrix vectors = {(uint8_t *)buffer, 64 - __builtin_clzll(free.columns), piece.width,
                                PIECE / 8 * bits};
        memset(rows, -1, sizeof rows);
        for (; pivot < pivots && form->pivots[pivot] < start + PIECE; pivot++) {
            rows[form->pivots[pivot] - start] = pivot;
        }
        with->kernels->cpu->transpose(with->field, vectors, columns, rows);
        int64_t row = 0;
        FOR_EACH_COLUMN (column, free.columns) {
            copy_row(matrix_row(piece, row++), matrix_row(vectors, column), piece.width, bits);
        }
    }
    int64_t row = 0;
    FOR_EACH_COLUMN (column, free.columns) {
        add_entry(matrix_row(free.out, row++), free.first + column, 1, bits);
    }
}

static void write_nullspace(const algebra *with, const reduced_form *form, matrix out)
{
    algebra_gather(with, (gather){.to = out});
    int64_t pivots = 0;
    for (int64_t first = 0; first < form->columns && out.rows > 0; first += WINDOW_COLUMNS) {
        uint64_t columns = low_bits(form->columns - first);
        for (; pivots < form->rank && form->pivots[pivots] < first + WINDOW_COLUMNS; pivots++) {
            columns ^= UINT64_C(1) << (form->pivots[pivots] - first);
        }
        while (__builtin_popcountll(columns) > out.rows) {
            columns &= low_bits(63 - __builtin_clzll(columns));
        }
        if (columns) {
            write_vectors(with, form, (free_columns){first, columns, out}, pivots);
            out = matrix_rows(out, __builtin_popcountll(columns), out.rows);
        }
    }
}

static int compare_rows(const void *x, const void *y)
{
    return *(const int32_t *)x - *(const int32_t *)y;
}

static void write_list(int64_t *to, int64_t length, const int32_t *from, int64_t count)
{
    for (int64_t i = 0; i < length; i++) {
        to[i] = i < count ? from[i] : -1;
    }
}

static void write_numbers(reduced_form *form, const elimination *job, int64_t columns)
{
    const int64_t length = smaller(job->a.rows, columns);
    if (job->ranks) {
        *job->ranks = form->rank;
    }
    if (job->nullities) {
        *job->nullities = columns - form->rank;
    }
    if (job->pivots) {
        write_list(job->pivots, length, form->pivots, form->rank);
    }
    if (job->rows) {
        qsort(form->origins, (size_t)form->rank, sizeof *form->origins, compare_rows);
        write_list(job->rows, length, form->origins, form->rank);
    }
}

/* A large matrix is reduced in the caller's result, which spares a copy and its memory, unless
 * many of its rows would compete for the same sets of L1. */
static matrix working_copy(const algebra *with, const elimination *job)
{
    const bool small = job->a.rows * round_up(job->a.width, 64) <= MAX_PADDED_BITS;
    const bool conflicts = job->out.stride % L1_WAY_BYTES == 0 && job->a.rows > WINDOW_COLUMNS;
    if (job->goal != WANT_RREF || small || conflicts) {
        return copy_system(with, job);
    }
    if (job->out.data != job->a.data) {
        algebra_gather(with, (gather){.to = job->out, .from = job->a});
    }
    return job->out;
}

bool cpu_eliminate_directly(const algebra *with, const elimination *job)
{
    const int64_t columns = job->a.width / with->field->bits;
    const int64_t limit = with->field->bits == 1 ? MAX_DIRECT_GF2 : MAX_DIRECT_GF256;
    const int64_t side = smaller(job->a.rows, columns);
    if (side == 0 || side > CORNER_REACH * limit) {
        return false;
    }
    reduced_form form;
    if (!reduce_corner(&form, with, job)) {
        if (side > limit) {
            return false;
        }
        if (!reduce(&form, with, job, working_copy(with, job))) {
            return true;
        }
    }
    if (is_solving(job->goal)) {
        write_solution(with, &form, job);
    } else if (job->goal == WANT_NULLSPACE) {
        write_nullspace(with, &form, job->out);
    } else if (job->goal == WANT_RREF && form.work.data != job->out.data) {
        algebra_gather(with, (gather){.to = job->out, .from = form.work});
    }
    write_numbers(&form, job, columns);
    return true;
}
