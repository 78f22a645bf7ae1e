/* The search for one eigenvalue: a bracket, and where to count next.
 *
 * Searches whose brackets are the same divide that bracket evenly among them, and each narrows its
 * own with the counts of all. That one rule shares the first passes, speeds through clusters, and
 * makes use of spare lanes, which search for the same eigenvalue as their neighbours. A search that
 * is alone with its eigenvalue interpolates the determinant instead, by Chandrupatla's method.
 *
 * Only counts ever move a bracket, and only inwards, so they need not be monotone.
 */
#pragma once

#include "tridiag/sturm.h"

/* Past this many, something is amiss, and bisection finishes the search. */
enum { MAX_INTERPOLATIONS = 16 };

typedef struct {
    double x;
    double magnitude; /* from log_magnitude; NaN if unknown */
    int32_t count;
} sample;

typedef struct {
    sample low, high;
    sample dropped;   /* the end that was replaced last */
    bool high_is_new; /* which end that was */
    int32_t index;    /* of the eigenvalue */
    int interpolations;
} search;

/* What a matrix's searches have in common. */
typedef struct {
    double absolute, relative; /* a bracket this narrow is done */
    bool careful;
} precision;

SHARED_INLINE precision precision_of(const tridiag_job *job, int64_t index)
{
    const double relative = job->t.type == ASSAY_F64 ? DBL_EPSILON : FLT_EPSILON / 4;
    const precision wanted = {job->facts[index].tolerance, relative, job->facts[index].careful};
    return wanted;
}

SHARED_INLINE search search_begin(const tridiag_job *job, int64_t index, int64_t eigenvalue)
{
    const matrix_facts *facts = &job->facts[index];
    const search s = {{facts->low, NAN, 0}, {facts->high, NAN, (int32_t)job->t.n},
                      {0, NAN, 0},          false,
                      (int32_t)eigenvalue,  0};
    return s;
}

/* At least one unit in the last place. */
SHARED_INLINE double final_width(const search *s, precision p)
{
    return fmax(p.absolute, p.relative * fmax(fabs(s->low.x), fabs(s->high.x)));
}

SHARED_INLINE bool search_is_done(const search *s, precision p)
{
    return s->high.x - s->low.x <= final_width(s, p);
}

SHARED_INLINE bool same_bracket(const search *s, double low, double high)
{
    return s->low.x == low && s->high.x == high;
}

SHARED_INLINE void search_take(search *s, sample found, bool is_above)
{
    s->high_is_new = is_above;
    s->dropped = is_above ? s->high : s->low;
    s->high = is_above ? found : s->high;
    s->low = is_above ? s->low : found;
}

/* How far the root is from the newer end towards the older, by inverse quadratic interpolation; NaN
 * where the three samples do not make that safe. */
SHARED_INLINE double interpolate(sample newer, sample older, sample dropped)
{
    /* The older end's value is -1. */
    const double f = exp2f((float)(newer.magnitude - older.magnitude));
    const double g = exp2f((float)(dropped.magnitude - older.magnitude));
    const double xi = (newer.x - older.x) / (dropped.x - older.x);
    const double phi = (f + 1) / (g + 1);
    if (!(phi * phi < xi && (1 - phi) * (1 - phi) < 1 - xi)) {
        return NAN;
    }
    return f / (g + 1) * (g / (f + 1) + (1 / xi - 1) / (g - f));
}

/* Numbers the doubles in order. */
SHARED_INLINE int64_t ordinal_of(double value)
{
    return value < 0 ? -(int64_t)bits_of(-value) : (int64_t)bits_of(fabs(value));
}

SHARED_INLINE double from_ordinal(int64_t ordinal)
{
    return ordinal < 0 ? -from_bits((uint64_t)-ordinal) : from_bits((uint64_t)ordinal);
}

/* Where to count for the search that is at `position` among `sharers` with the same bracket. */
SHARED_INLINE double search_propose(search *s, precision p, int position, int sharers)
{
    const double share = (position + 1.0) / (sharers + 1.0);
    const double width = s->high.x - s->low.x;
    if (p.careful) {
        /* Dividing the doubles rather than the line reaches the smallest in 64 halvings. */
        const int64_t low = ordinal_of(s->low.x);
        return from_ordinal(low + (int64_t)(share * (double)(ordinal_of(s->high.x) - low)));
    }
    if (sharers == 1 && s->high.count - s->low.count == 1 &&
        s->interpolations < MAX_INTERPOLATIONS) {
        const double fraction = s->high_is_new ? interpolate(s->high, s->low, s->dropped)
                                               : interpolate(s->low, s->high, s->dropped);
        if (!isnan(fraction)) {
            /* A step of nearly the final width closes the bracket from the other side. */
            const double least = 0.75 * final_width(s, p);
            const double x =
                s->high_is_new ? s->high.x - fraction * width : s->low.x + fraction * width;
            s->interpolations++;
            return fmin(fmax(x, s->low.x + least), s->high.x - least);
        }
    }
    return s->low.x + share * width;
}

/* The number in the bracket with the fewest bits, so that eigenvalues such as 0 and 2 come out
 * exactly. */
SHARED_INLINE double search_result(const search *s)
{
    if (s->low.x <= 0 && s->high.x >= 0) {
        return 0;
    }
    const uint64_t below = bits_of(fmin(fabs(s->low.x), fabs(s->high.x))) - 1;
    uint64_t simplest = bits_of(fmax(fabs(s->low.x), fabs(s->high.x)));
    while ((simplest & (simplest - 1)) > below) {
        simplest &= simplest - 1;
    }
    return copysign(from_bits(simplest), s->low.x);
}
