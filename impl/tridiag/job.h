/* A call's work, and the form into which each matrix is first brought.
 *
 * A matrix is scaled by a power of two to a norm between 1/8 and 3/4, and stored in doubles
 * whatever its type: floats then need no method of their own, only fewer passes. For the kernels
 * that take whole chunks, rows that lie above the whole spectrum are put before it.
 */
#pragma once

#include "core/context.h"
#include "core/real.h"

#include <assay/tridiag.h>
#include <float.h>
#include <math.h>

enum { CHUNK_ROWS = 32 };

/* A diagonal entry, and the off-diagonal one that joins it to the row before. */
typedef struct __attribute__((aligned(16))) {
    double d, e;
} packed_row;

#ifdef __cplusplus
#define PADDING_ROW (packed_row{2, 0})
#else
#define PADDING_ROW ((packed_row){2, 0})
#endif

typedef struct {
    bool finite;
    bool careful;     /* the tolerance asks for the ratio form */
    bool is_split;    /* its blocks are solved apart */
    int exponent;     /* the matrix is 2^exponent times its packed rows */
    double low, high; /* Gershgorin's bounds */
    double tolerance;
} matrix_facts;

/* Every pointer is to memory where the method runs. */
typedef struct {
    assay_tridiag t;
    double tolerance;
    assay_status *statuses;
    packed_row *rows;    /* one more follows, for the GPU, which reads the `e` after each matrix */
    int64_t packed_rows; /* of each matrix */
    matrix_facts *facts;

    /* Counting: a shift that is an eigenvalue counts it only if `by_value`. */
    const double *shifts; /* NULL for `low` and `high` */
    int64_t shift_count;
    int64_t *counts;

    /* Finding: from index `first`, or between the two counts at `low` and `high`. */
    bool by_value;
    double low, high;
    int64_t first, capacity;
    void *values;
    int64_t *ranges;

    /* Vectors: so many components of each, which is n or 1. */
    void *vectors;
    int64_t components;
    double *estimates; /* the values again, scaled and in doubles; NULL without vectors */
} tridiag_job;

typedef void tridiag_kernel(assay_context *context, const tridiag_job *job);

typedef struct {
    tridiag_kernel *pack;
    tridiag_kernel *count;
    tridiag_kernel *find;
    tridiag_kernel *vectors; /* NULL for the baseline */
} tridiag_kernels;

/* Single instructions, where fmax and fmin would be calls for the sake of NaN. */
SHARED_INLINE double higher(double a, double b)
{
    return a > b ? a : b;
}

SHARED_INLINE double lower(double a, double b)
{
    return a < b ? a : b;
}

SHARED_INLINE double epsilon_of(assay_real type)
{
    return type == ASSAY_F64 ? DBL_EPSILON : FLT_EPSILON;
}

/* The type to whose precision eigenvalues are found. */
SHARED_INLINE assay_real search_type(const tridiag_job *job)
{
    return job->estimates ? ASSAY_F64 : job->t.type;
}

/* After the padding. */
SHARED_INLINE const packed_row *first_row(const tridiag_job *job, int64_t index)
{
    return job->rows + (index + 1) * job->packed_rows - job->t.n;
}

/* Scaled like the matrix, and kept below the padding rows. */
SHARED_INLINE double scaled_shift(const matrix_facts *facts, double shift)
{
    return fmax(-1.0, fmin(1.0, times_power_of_two(shift, -facts->exponent)));
}

SHARED_INLINE double shift_at(const tridiag_job *job, int64_t which)
{
    return job->shifts ? job->shifts[which] : which ? job->high : job->low;
}

SHARED_INLINE void record_count(const tridiag_job *job, int64_t index, int64_t which, int64_t count)
{
    const bool valid = job->facts[index].finite && !isnan(shift_at(job, which));
    job->counts[index * job->shift_count + which] = valid ? count : -1;
}

/* The eigenvalues of one matrix that are asked for. */
typedef struct {
    int64_t first;
    int64_t present; /* in the interval */
    int64_t wanted;  /* of those, as many as there is room for */
} index_range;

SHARED_INLINE index_range range_of(const tridiag_job *job, int64_t index)
{
    index_range range = {job->first, job->capacity, 0};
    if (job->by_value) {
        range.first = job->counts[2 * index];
        range.present =
            job->facts[index].finite ? larger(0, job->counts[2 * index + 1] - range.first) : -1;
    }
    range.wanted = job->facts[index].finite ? smaller(range.present, job->capacity) : 0;
    return range;
}

/* Stores a scaled eigenvalue, which rounding must not take out of the interval asked for. */
SHARED_INLINE void record_value(const tridiag_job *job, int64_t index, int64_t position,
                                double scaled)
{
    double value = times_power_of_two(scaled, job->facts[index].exponent);
    if (job->by_value && job->t.type == ASSAY_F64) {
        value = fmin(fmax(value, nextafter(job->low, (double)INFINITY)), job->high);
    } else if (job->by_value) {
        const float low = (float)job->low;
        const float high = (float)job->high;
        value = fmaxf((float)value, low > job->low ? low : nextafterf(low, INFINITY));
        value = fminf((float)value, high <= job->high ? high : nextafterf(high, -INFINITY));
    }
    set_real(job->values, job->t.type, index * job->capacity + position, value);
    if (job->estimates) {
        job->estimates[index * job->capacity + position] = scaled;
    }
}

SHARED_INLINE int64_t vector_start(const tridiag_job *job, int64_t index, int64_t position)
{
    return (index * job->capacity + position) * job->components;
}

SHARED_INLINE void record_range(const tridiag_job *job, int64_t index, index_range range)
{
    if (job->ranges) {
        job->ranges[2 * index] = range.first;
        job->ranges[2 * index + 1] = range.present;
    }
}
