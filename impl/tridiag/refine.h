/* From an eigenvalue of T, good to a few ε, to that of the perturbed matrix with the same index.
 *
 * A pass gives a Sturm count and the determinant. Counts bracket the eigenvalue and bisect it from
 * its neighbours, and then secants converge. One that is well apart needs only the first two
 * passes. Every x here is an offset from the lane's base.
 */
#pragma once

#include "tridiag/recurrence.h"

/* After this many without convergence, bisection finishes the search. */
enum { MAX_SECANTS = 32 };

/* The determinant at x is value·2^exponent, but for a constant. */
typedef struct {
    double x, value;
    int64_t exponent, count;
} fine_sample;

typedef struct {
    double low, high;             /* the bracket; infinite until a count has shown an end */
    double clear_low, clear_high; /* no other eigenvalue lies between these */
    fine_sample latest, previous;
    double step, step_before; /* the lengths of the last two */
    double x;                 /* where to count next, or the result */
    int64_t index;
    int secants;
    bool done;
} refinement;

/* In units of the perturbation: how far an estimate usually is from the perturbed eigenvalue, and
 * how far it can be. */
enum { USUAL_ERROR = 3, GREATEST_ERROR = 8 };

/* `below` and `above` are the neighbours' estimates, or this one's own where there is none. */
SHARED_INLINE refinement refinement_begin(int64_t index, double below, double estimate,
                                          double above, double perturbation)
{
    const double margin = GREATEST_ERROR * perturbation;
    const refinement r = {.low = -INFINITY,
                          .high = INFINITY,
                          .clear_low = below + margin,
                          .clear_high = above - margin,
                          .step = INFINITY,
                          .step_before = INFINITY,
                          .x = estimate - USUAL_ERROR * perturbation,
                          .index = index};
    return r;
}

SHARED_INLINE void take_sample(refinement *r, fine_sample sample)
{
    r->previous = r->latest;
    r->latest = sample;
    if (sample.count <= r->index) {
        r->low = sample.x;
    } else {
        r->high = sample.x;
    }
    if (sample.count == r->index) {
        r->clear_low = lower(r->clear_low, sample.x);
    } else if (sample.count == r->index + 1) {
        r->clear_high = higher(r->clear_high, sample.x);
    }
}

SHARED_INLINE double secant_root(fine_sample a, fine_sample b)
{
    const double ratio = a.value / b.value * power_of_two(larger(a.exponent - b.exponent, -1000));
    return b.x + (a.x - b.x) / (1 - ratio);
}

/* The other n − 1 factors of the determinant bend it, and put the secant's root out by at most
 * n·near·far/gap. The vector will be out by that over the gap. */
SHARED_INLINE bool secant_suffices(const refinement *r, double root, double n, double resolution)
{
    const double gap = lower(root - r->clear_low, r->clear_high - root);
    const double near = lower(fabs(root - r->latest.x), fabs(root - r->previous.x));
    const double far = higher(fabs(root - r->latest.x), fabs(root - r->previous.x));
    return 2 * n * far <= gap &&
           n * near * far <= gap * higher(DBL_EPSILON * gap, resolution / GREATEST_ERROR);
}

/* Sets r->x. As in Brent's method, secants must keep halving their steps. */
SHARED_INLINE void choose_next(refinement *r, double n, double perturbation)
{
    if (isinf(r->low) || isinf(r->high)) {
        const double reach = higher(2 * USUAL_ERROR * perturbation, fabs(r->x));
        r->x += isinf(r->low) ? -reach : reach;
        return;
    }
    const double resolution = DBL_EPSILON * higher(USUAL_ERROR * perturbation, fabs(r->x));
    const double root = secant_root(r->previous, r->latest);
    const bool is_inside = root >= r->low && root <= r->high;
    const bool is_alone = r->clear_low <= r->low && r->clear_high >= r->high;
    double x = (r->low + r->high) / 2;
    r->done = r->high - r->low <= 3 * resolution ||
              (is_inside && secant_suffices(r, root, n, resolution));
    if (r->done) {
        x = is_inside ? root : x;
    } else if (is_inside && is_alone && fabs(root - r->x) < r->step_before / 2 &&
               r->secants++ < MAX_SECANTS) {
        x = lower(higher(root, r->low + resolution), r->high - resolution);
    }
    r->step_before = r->step;
    r->step = fabs(x - r->x);
    r->x = x;
}

/* A pivot is z[i+1]/(factor·z[i]), and the count is of those that are negative. */
GROUP_INLINE void count_finely(solution *z, int64_t *counts, const recurrence_row *rows,
                               int64_t row_count, const shifts *x)
{
    solution_begin(z);
    EACH_LANE(lane)
    {
        counts[lane] = 0;
    }
    for (const recurrence_row *span = rows; span < rows + row_count; span += SPAN_ROWS) {
        solve_span(z, span, x);
        EACH_ROW(i)
        {
            const uint64_t factor = bits_of(span[i].factor);
            EACH_LANE(lane)
            {
                const uint64_t pivot =
                    bits_of(z->high[i + 2][lane]) ^ bits_of(z->high[i + 1][lane]);
                counts[lane] += (int64_t)((pivot ^ factor) >> 63);
            }
        }
        next_span(z);
    }
}

/* A group's vectors: those of one matrix from `position` on, among the `wanted`. Lanes past the
 * last of them repeat it. */
typedef struct {
    int64_t index, position;
    index_range range;
} vector_group;

SHARED_INLINE int64_t position_of(const vector_group *group, int lane)
{
    return smaller(group->position + lane, group->range.wanted - 1);
}

GROUP_INLINE void refine(shifts *x, const tridiag_job *job, const vector_workspace *space,
                         const vector_group *group)
{
    const double perturbation = perturbation_of(&job->facts[group->index]);
    const double *estimates = job->estimates + group->index * job->capacity;
    refinement searches[GROUP];
    for (int lane = 0; lane < GROUP; lane++) {
        const int64_t at = position_of(group, lane);
        const int64_t index = group->range.first + at;
        const double base = on_grid(estimates[at], perturbation);
        const double below = index == 0 ? -1 : estimates[larger(at - 1, 0)];
        const double above =
            index == job->t.n - 1 ? 1 : estimates[smaller(at + 1, group->range.wanted - 1)];
        searches[lane] =
            refinement_begin(index, below - base, estimates[at] - base, above - base, perturbation);
        x->base[lane] = base;
        x->offset[lane] = searches[lane].x;
    }
    for (bool open = true; open;) {
        solution z;
        int64_t counts[GROUP];
        count_finely(&z, counts, rows_of(space, group->index, DOWNWARDS), space->row_count, x);
        open = false;
        for (int lane = 0; lane < GROUP; lane++) {
            refinement *r = &searches[lane];
            if (!r->done) {
                const fine_sample sample = {r->x, z.high[1][lane], z.exponent[lane], counts[lane]};
                take_sample(r, sample);
                choose_next(r, (double)job->t.n, perturbation);
                x->offset[lane] = r->x;
                open |= !r->done;
            }
        }
    }
}
