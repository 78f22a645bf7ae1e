/* The few operations that a method supplies. Strassen's recursion and all of elimination are
 * written once over these, for both fields and both devices.
 *
 * Every pointer in a job is to memory where the method runs.
 */
#pragma once

#include "core/context.h"
#include "field/field.h"

/* C = A·B or C += A·B. No dimension is 0. */
typedef struct {
    matrix c, a, b;
    bool add;
    bool b_transposed;
    /* If set, row i of the right operand is row b_rows[i] of `b`, or zero where that is negative.
     * These rows are read before C is written, so they may be C's own. */
    const int32_t *b_rows;
} product;

/* Copies, clears, adds, gathers and scatters. With every part in use, word w of row to_rows[i] of
 * `to` becomes
 *
 *     from[rows[i]][words[w]] & masks[w]  ^  plus[i][w]  ^  a one in column ones[i].
 *
 * A map that is NULL is the identity, and a negative index gives zero. */
typedef struct {
    matrix to, from, plus;
    const int32_t *rows, *words, *ones;
    const uint64_t *masks;
    const int32_t *to_rows; /* has as many entries as `from` has rows */
    int32_t *nonzero;       /* becomes 1 if any word is not zero */
} gather;

/* Elimination finds pivots a strip of this many bits at a time. */
CONSTANT_INLINE int strip_width(int entry_bits)
{
    return entry_bits == 1 ? 256 : 512;
}

/* Zero before a panel's first strip. */
typedef struct {
    int32_t taken;    /* rows */
    uint32_t barrier; /* for the GPU's blocks */
} strip_counters;

/* Gauss-Jordan elimination of a strip, or of a device's leaf of several, without moving a row.
 *
 * Pivots come from rows that are not yet taken. A column that gets none is left as elimination
 * leaves it. A pivot column would become a unit vector, so it keeps the transform instead: the same
 * row operations are done to any other columns X by X += strip · X[pivot_rows]. */
typedef struct {
    matrix strip;
    int32_t *pivot_rows; /* for each column; -1 on entry */
    uint8_t *taken;      /* for each row, whether it holds a pivot */
    strip_counters *counters;
} strip_job;

typedef enum { WANT_RANK, WANT_RREF, WANT_SOLUTION, WANT_INVERSE, WANT_NULLSPACE } goal;

/* One of the public calls that eliminate. The matrices are the first of `count`. */
typedef struct {
    goal goal;
    int64_t count;
    matrix out, a, b;
    int64_t *ranks, *nullities, *pivots, *rows;
    assay_status *statuses;
} elimination;

typedef struct {
    place where;
    void (*gather)(assay_context *context, const field *f, const gather *job);
    /* `rows` maps the rows of `from`, as in a gather. */
    void (*transpose)(assay_context *context, const field *f, matrix to, matrix from,
                      const int32_t *rows);
    /* Bounds on what is eliminated between two updates of the rest of the matrix. */
    int64_t min_panel_strips;
    int64_t max_panel;
    /* Optional. How many strips of so many rows factor_strip should take at once, if not one. */
    int (*leaf_strips)(const assay_context *context, int64_t rows);
} device_kernels;

typedef struct algebra algebra;

typedef struct {
    const device_kernels *device;
    void (*multiply)(assay_context *context, const field *f, const product *job);
    void (*factor_strip)(const algebra *with, const strip_job *job);
    /* Strassen's recursion runs while every dimension is at least this; 0 for never. */
    int64_t strassen_min;
    /* Optional. Does the whole job unless its matrices are too large, and says whether it has. */
    bool (*eliminate_at_once)(assay_context *context, const field *f, const elimination *job);
    /* Optional, in place of the blocked algorithm. Reduces `work` fully, with pivots in its first
     * `columns` columns, and lists their rows in an array on the host. */
    void (*reduce)(assay_context *context, const field *f, matrix work, int64_t columns,
                   int32_t *pivot_rows);
    /* Optional. Does one matrix of a batch if its shape suits, and says whether it has. */
    bool (*eliminate_directly)(const algebra *with, const elimination *job);
    const struct cpu_kernels *cpu; /* for a method on the CPU, those of its instruction set */
} field_kernels;

/* A field, a method and a context: what the algorithms work with. */
struct algebra {
    assay_context *context;
    const field *field;
    const field_kernels *kernels;
};

SHARED_INLINE int64_t gather_row_count(const gather *job)
{
    return job->to_rows ? job->from.rows : job->to.rows;
}

/* Where a word of every row of a gather comes from. */
typedef struct {
    int64_t word;
    uint64_t mask;
} word_source;

SHARED_INLINE word_source gather_source(const gather *job, int64_t word)
{
    const word_source source = {job->words ? job->words[word] : word,
                                job->masks ? job->masks[word] : UINT64_MAX};
    return source;
}

/* One word of a gather. Returns the value written. */
SHARED_INLINE uint64_t gather_word(const gather *job, int bits, int64_t row, int64_t word,
                                   word_source source)
{
    const int64_t one = job->ones ? (int64_t)job->ones[row] * bits : -1;
    uint64_t value = load_word(job->plus, row, word);
    if (source.word >= 0) {
        value ^= load_word(job->from, job->rows ? job->rows[row] : row, source.word) & source.mask;
    }
    value ^= one >= 0 && one >> 6 == word ? UINT64_C(1) << (one & 63) : 0;
    put_word(job->to, job->to_rows ? job->to_rows[row] : row, word, value, false);
    return value;
}

SHARED_INLINE matrix matrix_in_batch(matrix first, int64_t index)
{
    if (!matrix_is_empty(first)) {
        first.data = matrix_row(first, index * first.rows);
    }
    return first;
}

/* The job for one matrix of a batch. */
SHARED_INLINE elimination batch_member(const elimination *batch, int bits, int64_t index)
{
    const int64_t listed = index * smaller(batch->a.rows, batch->a.width / bits);
    elimination job = *batch;
    job.count = 1;
    job.out = matrix_in_batch(job.out, index);
    job.a = matrix_in_batch(job.a, index);
    job.b = matrix_in_batch(job.b, index);
    job.ranks = job.ranks ? job.ranks + index : NULL;
    job.nullities = job.nullities ? job.nullities + index : NULL;
    job.pivots = job.pivots ? job.pivots + listed : NULL;
    job.rows = job.rows ? job.rows + listed : NULL;
    job.statuses = job.statuses ? job.statuses + index : NULL;
    return job;
}

SHARED_INLINE bool is_solving(goal wanted)
{
    return wanted == WANT_SOLUTION || wanted == WANT_INVERSE;
}

/* What a solve or an inversion reports if there is no answer. */
SHARED_INLINE assay_status failure_status(goal wanted)
{
    return wanted == WANT_INVERSE ? ASSAY_SINGULAR : ASSAY_NO_SOLUTION;
}

/* Of the columns that are carried along beside A: B, or the identity. */
SHARED_INLINE int64_t right_hand_width(const elimination *job)
{
    return is_solving(job->goal) ? job->out.width : 0;
}
