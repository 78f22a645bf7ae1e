/* Bringing a matrix into the packed form that job.h describes, and finding its bounds. */
#pragma once

#include "tridiag/job.h"

/* The off-diagonal entry before a row, which may be row n. */
SHARED_INLINE double joining_entry(const assay_tridiag *t, int64_t index, int64_t row)
{
    return row > 0 && row < t->n ? real_at(t->off_diagonal, t->type, index * t->stride + row - 1)
                                 : 0;
}

/* The larger of a row's two entries; infinite if either is not finite. */
SHARED_INLINE double row_magnitude(const assay_tridiag *t, int64_t index, int64_t row)
{
    const double d = fabs(real_at(t->diagonal, t->type, index * t->stride + row));
    const double e = fabs(joining_entry(t, index, row));
    return isfinite(d) && isfinite(e) ? higher(d, e) : INFINITY;
}

/* Brings the largest entry to between 1/8 and 1/4. */
SHARED_INLINE int exponent_for(double largest)
{
    return largest > 0 && isfinite(largest) ? exponent_of(largest) + 3 : 0;
}

/* Writes one packed row, and widens the bounds to take in its Gershgorin disc. */
SHARED_INLINE void pack_row(const tridiag_job *job, int64_t index, int64_t packed, int exponent,
                            double *low, double *high)
{
    const assay_tridiag *t = &job->t;
    const int64_t row = packed - (job->packed_rows - t->n);
    packed_row entries = PADDING_ROW;
    if (row >= 0) {
        entries.d =
            times_power_of_two(real_at(t->diagonal, t->type, index * t->stride + row), -exponent);
        entries.e = times_power_of_two(joining_entry(t, index, row), -exponent);
        const double radius =
            fabs(entries.e) + fabs(times_power_of_two(joining_entry(t, index, row + 1), -exponent));
        *low = lower(*low, entries.d - radius);
        *high = higher(*high, entries.d + radius);
    }
    job->rows[index * job->packed_rows + packed] = entries;
}

SHARED_INLINE void record_facts(const tridiag_job *job, int64_t index, double largest, double low,
                                double high)
{
    const double epsilon = epsilon_of(search_type(job));
    const int exponent = exponent_for(largest);
    const double asked = times_power_of_two(job->tolerance, -exponent);
    /* The larger bound is the matrix's norm. */
    const double tolerance =
        job->tolerance > 0 ? asked : epsilon / 2 * higher(fabs(low), fabs(high));
    const matrix_facts facts = {isfinite(largest) != 0,
                                job->tolerance > 0 && asked < epsilon / 16,
                                false,
                                exponent,
                                low,
                                high,
                                higher(tolerance, DBL_MIN)};
    job->facts[index] = facts;
    job->statuses[index] = facts.finite ? ASSAY_OK : ASSAY_NOT_FINITE;
}

/* All of the above for one matrix, by one thread. */
SHARED_INLINE void pack_matrix(const tridiag_job *job, int64_t index)
{
    double largest = 0;
    for (int64_t row = 0; row < job->t.n; row++) {
        largest = higher(largest, row_magnitude(&job->t, index, row));
    }
    const int exponent = exponent_for(largest);
    double low = INFINITY;
    double high = -INFINITY;
    for (int64_t row = 0; row < job->packed_rows; row++) {
        pack_row(job, index, row, exponent, &low, &high);
    }
    record_facts(job, index, largest, low, high);
}
