/* The search for one eigenvalue: a bracket, and where to count next.
 *
 * Searches whose brackets are the same divide that bracket evenly among them, and each narrows its
 * own with the counts of all. That one rule shares the first passes, speeds through clusters, and
 * makes use of spare lanes, which search for the same eigenvalue as their neighbours. Once the
 * determinant's values point to a root, the searches divide only a window around it.
 *
 * Only counts ever move a bracket, and only inwards, so they need not be monotone.
 */
#pragma once

#include "tridiag/sturm.h"

/* After this many without convergence, bisection finishes the search. */
enum { MAX_INTERPOLATIONS = 16 };

typedef struct {
    double x;
    double magnitude; /* from log_magnitude; NaN if unknown */
    int64_t count;    /* wide, so that a copy reads no padding */
} sample;

typedef struct {
    sample low, high;
    sample outer;       /* a third, near one of the ends */
    bool outer_is_high; /* which end that is */
    int32_t index;      /* of the eigenvalue */
    int interpolations;
} search;

/* What a matrix's searches have in common. */
typedef struct {
    double absolute, relative; /* a bracket this narrow is done */
    bool careful;
} precision;

SHARED_INLINE precision precision_of(const tridiag_job *job, int64_t index)
{
    const double relative = search_type(job) == ASSAY_F64 ? DBL_EPSILON : FLT_EPSILON / 4;
    const precision wanted = {job->facts[index].tolerance, relative, job->facts[index].careful};
    return wanted;
}

SHARED_INLINE search search_begin(const tridiag_job *job, int64_t index, int64_t eigenvalue)
{
    const matrix_facts *facts = &job->facts[index];
    const search s = {{facts->low, NAN, 0}, {facts->high, NAN, job->t.n},
                      {0, NAN, 0},          false,
                      (int32_t)eigenvalue,  0};
    return s;
}

/* At least one unit in the last place. */
SHARED_INLINE double final_width(const search *s, precision p)
{
    return higher(p.absolute, p.relative * higher(fabs(s->low.x), fabs(s->high.x)));
}

SHARED_INLINE bool search_is_done(const search *s, precision p)
{
    return s->high.x - s->low.x <= final_width(s, p);
}

SHARED_INLINE bool same_bracket(const search *s, double low, double high)
{
    return s->low.x == low && s->high.x == high;
}

/* Takes in a pass's samples, of which those from `above` on lie above the eigenvalue. */
SHARED_INLINE void search_narrow(search *s, const sample *samples, int count, int above)
{
    const int after = count - above;
    s->outer_is_high = after > 1 || (after == 1 && above < 2);
    if (s->outer_is_high) {
        s->outer = after > 1 ? samples[above + 1] : s->high;
    } else {
        s->outer = above > 1 ? samples[above - 2] : s->low;
    }
    s->low = above > 0 ? samples[above - 1] : s->low;
    s->high = after > 0 ? samples[above] : s->high;
}

typedef struct {
    float odds;  /* the root's distance from the near end over that from the far one */
    float doubt; /* how far the secant's odds are from those, as a share of their sum */
} estimate;

/* Close to m eigenvalues at r, the determinant's mth root is about (x − r)/(a + b·x), where the
 * divisor stands for all the others. Three samples fix r. */
SHARED_INLINE estimate interpolate(sample outer, sample near, sample far, float roots)
{
    const float reach = (float)(outer.x - near.x) / (float)(outer.x - far.x);
    const float rise = exp2f((float)(outer.magnitude - near.magnitude) / roots);
    const float secant = exp2f((float)(near.magnitude - far.magnitude) / roots);
    const float odds = reach * (1 + rise * secant) / (rise - 1);
    const estimate found = {odds, odds > 0 ? fabsf(odds - secant) / (odds + secant) : NAN};
    return found;
}

/* The point at `share` of a window around the estimate, or NaN if there is none to trust. */
SHARED_INLINE double aim_at_root(const search *s, precision p, double share, int sharers)
{
    /* These gave the fewest passes over the harness's families. Several roots may well lie apart,
     * so they must fit the model more closely. A double root just outside looks like a doubt of
     * 0.2. */
    const float most_doubt_of_one = 0.15F;
    const float most_doubt_of_several = 0.03F;
    const float window_a_doubt = 2;

    const int roots = (int)(s->high.count - s->low.count);
    const estimate root = interpolate(s->outer, s->outer_is_high ? s->high : s->low,
                                      s->outer_is_high ? s->low : s->high, (float)roots);
    if (!(root.doubt < (roots == 1 ? most_doubt_of_one : most_doubt_of_several))) {
        return NAN;
    }
    /* Measured from the closer end, a float is precise enough. */
    const double distance =
        (s->high.x - s->low.x) * ((root.odds > 1 ? 1 : root.odds) / (1 + root.odds));
    double x = (root.odds > 1) == s->outer_is_high ? s->low.x + distance : s->high.x - distance;
    /* A step of nearly the final width closes the bracket from the other side. */
    const double least = 0.75 * final_width(s, p);
    if (sharers > 1) {
        const double radius =
            higher(distance * window_a_doubt * root.doubt, least * (sharers + 1) / 2);
        const double from = higher(x - radius, s->low.x);
        x = from + share * (lower(x + radius, s->high.x) - from);
    }
    return lower(higher(x, s->low.x + least), s->high.x - least);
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
    if (p.careful) {
        /* Dividing the doubles rather than the line reaches the smallest in 64 halvings. */
        const int64_t low = ordinal_of(s->low.x);
        return from_ordinal(low + (int64_t)(share * (double)(ordinal_of(s->high.x) - low)));
    }
    if (!isnan(s->outer.magnitude) && s->interpolations < MAX_INTERPOLATIONS) {
        const double x = aim_at_root(s, p, share, sharers);
        if (!isnan(x)) {
            s->interpolations++;
            return x;
        }
    }
    return s->low.x + share * (s->high.x - s->low.x);
}

/* The number in the bracket with the fewest bits, so that eigenvalues such as 0 and 2 come out
 * exactly. */
SHARED_INLINE double simplest_between(double low, double high)
{
    if (low <= 0 && high >= 0) {
        return 0;
    }
    const uint64_t below = bits_of(lower(fabs(low), fabs(high))) - 1;
    uint64_t simplest = bits_of(higher(fabs(low), fabs(high)));
    while ((simplest & (simplest - 1)) > below) {
        simplest &= simplest - 1;
    }
    return copysign(from_bits(simplest), low);
}

SHARED_INLINE double search_result(const search *s)
{
    return simplest_between(s->low.x, s->high.x);
}
