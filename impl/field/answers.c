/* Reduced form, rank, solution, inverse and null space, each read off the block echelon form. */
#include "field/answers.h"

#include "core/bytes.h"
#include "core/call.h"
#include "field/echelon.h"

#include <string.h>

/* The words of the pivot rows that hold free columns, fully reduced. A matrix of nearly full rank
 * has few, and its back substitution then costs next to nothing. */
typedef struct {
    matrix x;
    int32_t *slots;            /* for each word of A, its word of x, or -1 */
    uint64_t *masks;           /* for each word of A, its free columns */
    const int32_t *pivot_rows; /* where the method runs */
} free_part;

/* Goes as far as the first `wanted` free columns. */
static bool reduce_free_part(free_part *part, const algebra *with, const echelon *form, matrix a,
                             int64_t wanted)
{
    const int bits = with->field->bits;
    const int64_t words = matrix_words(a);
    int32_t *sources = new_indices(with, words);
    part->slots = new_indices(with, words);
    part->masks = workspace_take(with->context, ON_HOST, 8 * words);
    if (failed(with->context)) {
        return false;
    }
    memset(part->masks, 0, 8 * (size_t)words);
    for (int64_t column = 0; column < a.width / bits && wanted > 0; column++) {
        if (form->pivot_rows[column] < 0) {
            part->masks[column * bits / 64] |= ((UINT64_C(1) << bits) - 1) << column * bits % 64;
            wanted--;
        }
    }
    int32_t count = 0;
    for (int32_t word = 0; word < words; word++) {
        sources[count] = word;
        part->slots[word] = part->masks[word] ? count++ : -1;
    }
    part->pivot_rows = share_indices(with, form->pivot_rows, form->columns);
    const int32_t *shared_sources = share_indices(with, sources, count);
    part->x = workspace_matrix(with->context, algebra_place(with), form->rank, 64 * (int64_t)count);
    algebra_gather(with, (gather){.to = part->x, .from = form->work, .words = shared_sources});
    echelon_back_substitute(form, with, part->x, sources, part->pivot_rows);
    return !failed(with->context);
}

/* Two maps for a gather of `count` rows, in one array so that they travel together. */
static int32_t *new_map_pair(const algebra *with, int64_t count)
{
    int32_t *maps = new_indices(with, 2 * count);
    return maps ? memset(maps, -1, 2 * (size_t)count * sizeof *maps) : NULL;
}

static void write_rref(const algebra *with, const echelon *form, const elimination *job)
{
    const int64_t rows = job->a.rows;
    free_part part;
    int32_t *maps = new_map_pair(with, rows);
    if (!maps || !reduce_free_part(&part, with, form, job->a, INT64_MAX)) {
        return;
    }
    for (int32_t column = 0, i = 0; column < form->columns; column++) {
        if (form->pivot_rows[column] >= 0) {
            maps[i] = form->pivot_rows[column];
            maps[rows + i++] = column;
        }
    }
    const int32_t *shared = share_indices(with, maps, 2 * rows);
    const int32_t *slots = share_indices(with, part.slots, matrix_words(job->a));
    const uint64_t *masks = share(with, part.masks, 8 * matrix_words(job->a));
    if (!failed(with->context)) {
        algebra_gather(with, (gather){.to = job->out,
                                      .from = part.x,
                                      .rows = shared,
                                      .words = slots,
                                      .masks = masks,
                                      .ones = shared + rows});
    }
}

/* A free column's vector is that column of the reduced form, spread out to the pivot columns. */
static void write_nullspace(const algebra *with, const echelon *form, const elimination *job)
{
    const int bits = with->field->bits;
    const int64_t rows = job->out.rows;
    const int32_t per_word = 64 / bits;
    free_part part;
    int32_t *maps = new_map_pair(with, rows);
    if (!maps || !reduce_free_part(&part, with, form, job->a, rows)) {
        return;
    }
    for (int32_t column = 0, i = 0; column < job->a.width / bits && i < rows; column++) {
        if (form->pivot_rows[column] < 0) {
            maps[i] = part.slots[column / per_word] * per_word + column % per_word;
            maps[rows + i++] = column;
        }
    }
    /* The working copy is no longer needed, and is large enough unless A is wide. */
    const int64_t needed = part.x.width / bits;
    const int64_t width = round_up(job->a.width, 8);
    const matrix vectors =
        needed <= form->work.rows
            ? matrix_block(form->work, 0, 0, needed, width)
            : workspace_matrix(with->context, algebra_place(with), needed, width);
    algebra_transpose(with, vectors, part.x, part.pivot_rows);
    const int32_t *shared = share_indices(with, maps, 2 * rows);
    if (!failed(with->context)) {
        algebra_gather(
            with, (gather){.to = job->out, .from = vectors, .rows = shared, .ones = shared + rows});
    }
}

static void write_solution(const algebra *with, const echelon *form, const elimination *job)
{
    const matrix extra = echelon_extra(form, with);
    assay_status status = ASSAY_OK;
    if (is_zero(with, matrix_rows(extra, form->rank, extra.rows))) {
        const int32_t *pivot_rows = share_indices(with, form->pivot_rows, form->columns);
        if (failed(with->context)) {
            return;
        }
        echelon_back_substitute(form, with, extra, NULL, pivot_rows);
        algebra_gather(with, (gather){.to = job->out, .from = extra, .rows = pivot_rows});
    } else {
        status = failure_status(job->goal);
        algebra_gather(with, (gather){.to = job->out});
    }
    send_bytes(with->context, algebra_place(with), job->statuses, &status, sizeof status);
}

/* Lists in ascending order the positions among the first `count` whose mark is not negative. */
static void write_list(const algebra *with, int64_t *to, int64_t length, const int32_t *marks,
                       int64_t count)
{
    int64_t *list = workspace_take(with->context, ON_HOST, length * (int64_t)sizeof *list);
    if (!list) {
        return;
    }
    memset(list, -1, (size_t)length * sizeof *list);
    for (int64_t position = 0, i = 0; position < count; position++) {
        if (marks[position] >= 0) {
            list[i++] = position;
        }
    }
    send_bytes(with->context, algebra_place(with), to, list, length * (int64_t)sizeof *list);
}

static void write_numbers(const algebra *with, const echelon *form, const elimination *job)
{
    const int64_t columns = job->a.width / with->field->bits;
    const int64_t length = smaller(job->a.rows, columns);
    const int64_t nullity = columns - form->rank;
    if (job->ranks) {
        send_bytes(with->context, algebra_place(with), job->ranks, &form->rank, sizeof form->rank);
    }
    if (job->nullities) {
        send_bytes(with->context, algebra_place(with), job->nullities, &nullity, sizeof nullity);
    }
    if (job->pivots) {
        write_list(with, job->pivots, length, form->pivot_rows, columns);
    }
    int32_t *marks = job->rows ? new_indices(with, job->a.rows) : NULL;
    if (marks) {
        for (int64_t row = 0; row < job->a.rows; row++) {
            marks[form->origins[row]] = row < form->rank ? 0 : -1;
        }
        write_list(with, job->rows, length, marks, job->a.rows);
    }
}

void eliminate_in_blocks(const algebra *with, const elimination *job)
{
    const bool solving = is_solving(job->goal);
    echelon form;
    if (!echelon_begin(&form, with, job->a, right_hand_width(job))) {
        return;
    }
    if (solving) {
        const int32_t *diagonal =
            job->goal == WANT_INVERSE ? share_indices(with, form.origins, job->a.rows) : NULL;
        algebra_gather(
            with, (gather){.to = echelon_extra(&form, with), .from = job->b, .ones = diagonal});
    }
    if (!echelon_reduce(&form, with)) {
        return;
    }
    if (solving) {
        write_solution(with, &form, job);
    } else if (job->goal == WANT_RREF) {
        write_rref(with, &form, job);
    } else if (job->goal == WANT_NULLSPACE) {
        write_nullspace(with, &form, job);
    }
    write_numbers(with, &form, job);
}
