/* An eigenvector from its eigenvalue.
 *
 * The solution from the top, f, is accurate while it grows, and so is g from the bottom. f[i]·g[i]
 * is in proportion to the square of the vector's entry, so its largest marks the twist: the row
 * above which the vector is f, and below which it is g.
 */
#pragma once

#include "tridiag/refine.h"

/* A level is log₂ of a magnitude, in sixteenths. */
enum { LEVEL_BITS = 4, LEVELS_A_BINADE = 1 << LEVEL_BITS };

GROUP_INLINE int64_t level_at(const solution *z, int i, int lane)
{
    const uint64_t own =
        bits_of(z->high[i + 1][lane]) << 1 >> (DOUBLE_FRACTION_BITS + 1 - LEVEL_BITS);
    return (int64_t)own + (z->exponent[lane] - DOUBLE_BIAS) * LEVELS_A_BINADE;
}

/* A group's part of the workspace. */
typedef struct {
    checkpoint *checkpoints;
    int64_t *levels;
} group_scratch;

typedef struct {
    int64_t row[GROUP];
    int64_t level_of_f[GROUP], level_of_product[GROUP];
} twists;

GROUP_INLINE void save_checkpoint(checkpoint *to, const solution *z)
{
    for (int lane = 0; lane < GROUP; lane++) {
        const checkpoint saved = {{z->high[0][lane], z->high[1][lane]},
                                  {z->low[0][lane], z->low[1][lane]},
                                  z->exponent[lane]};
        to[lane] = saved;
    }
}

GROUP_INLINE void load_checkpoint(solution *z, const checkpoint *from)
{
    for (int lane = 0; lane < GROUP; lane++) {
        z->high[0][lane] = from[lane].high[0];
        z->high[1][lane] = from[lane].high[1];
        z->low[0][lane] = from[lane].low[0];
        z->low[1][lane] = from[lane].low[1];
        z->exponent[lane] = from[lane].exponent;
    }
}

/* The rows from `first` to `end` - 1, counting from the top. */
typedef struct {
    int64_t first, end;
} segment;

SHARED_INLINE segment segment_at(const vector_workspace *space, int64_t number)
{
    const segment rows = {number * space->segment_rows,
                          smaller((number + 1) * space->segment_rows, space->row_count)};
    return rows;
}

/* Takes g up through a segment, and records its levels unless `levels` is NULL. `bottom` is just
 * past the last row of the way up. */
GROUP_INLINE void climb(solution *g, int64_t *levels, const recurrence_row *bottom, segment rows,
                        const shifts *x)
{
    for (int64_t end = rows.end; end > rows.first; end -= SPAN_ROWS) {
        solve_span(g, bottom - end, x);
        if (levels) {
            EACH_ROW(i)
            {
                int64_t *of_row = levels + (end - 1 - i - rows.first) * LEVEL_STRIDE;
                EACH_LANE(lane)
                {
                    of_row[lane] = level_at(g, i, lane);
                }
            }
        }
        next_span(g);
    }
}

/* Takes f down through a segment, in search of a larger product. */
GROUP_INLINE void descend(solution *f, twists *best, const int64_t *levels,
                          const recurrence_row *top, segment rows, const shifts *x)
{
    for (int64_t first = rows.first; first < rows.end; first += SPAN_ROWS) {
        solve_span(f, top + first, x);
        EACH_ROW(i)
        {
            const int64_t *of_row = levels + (first + i - rows.first) * LEVEL_STRIDE;
            EACH_LANE(lane)
            {
                const int64_t level = level_at(f, i, lane);
                const int64_t product = level + of_row[lane];
                const bool is_larger = product > best->level_of_product[lane];
                best->row[lane] = is_larger ? first + i : best->row[lane];
                best->level_of_f[lane] = is_larger ? level : best->level_of_f[lane];
                best->level_of_product[lane] = larger(product, best->level_of_product[lane]);
            }
        }
        next_span(f);
    }
}

GROUP_INLINE void find_twists(twists *best, const vector_workspace *space, group_scratch scratch,
                              int64_t index, const shifts *x)
{
    const recurrence_row *bottom = rows_of(space, index, UPWARDS) + space->row_count;
    solution g;
    solution_begin(&g);
    save_checkpoint(scratch.checkpoints + (space->segments - 1) * GROUP, &g);
    for (int64_t number = space->segments - 1; number > 0; number--) {
        climb(&g, NULL, bottom, segment_at(space, number), x);
        save_checkpoint(scratch.checkpoints + (number - 1) * GROUP, &g);
    }
    solution f;
    solution_begin(&f);
    EACH_LANE(lane)
    {
        best->row[lane] = best->level_of_f[lane] = 0;
        best->level_of_product[lane] = INT64_MIN;
    }
    for (int64_t number = 0; number < space->segments; number++) {
        load_checkpoint(&g, scratch.checkpoints + number * GROUP);
        climb(&g, scratch.levels, bottom, segment_at(space, number), x);
        descend(&f, best, scratch.levels, rows_of(space, index, DOWNWARDS),
                segment_at(space, number), x);
    }
}

/* The part of each vector that lies before its twist on one way through the matrix. Positions count
 * from that way's start. */
typedef struct {
    int64_t start[GROUP], twist[GROUP]; /* before the start of the twist's block, all is zero */
    int64_t exponent[GROUP];            /* of the solution at the twist, which is taken out */
    double peak[GROUP], squares[GROUP]; /* the entry at the twist, and the sum before it */
    double leader[GROUP];               /* has the sign of the entry at the start */
} half_vectors;

GROUP_INLINE void half_begin(half_vectors *half, const vector_workspace *space, int64_t index,
                             int way, const twists *best)
{
    for (int lane = 0; lane < GROUP; lane++) {
        const int64_t of_f = best->level_of_f[lane];
        const int64_t level = way == DOWNWARDS ? of_f : best->level_of_product[lane] - of_f;
        half->twist[lane] =
            way == DOWNWARDS ? best->row[lane] : space->row_count - 1 - best->row[lane];
        half->start[lane] = rows_of(space, index, way)[half->twist[lane]].block_start;
        half->exponent[lane] = level / LEVELS_A_BINADE;
        half->peak[lane] = half->squares[lane] = half->leader[lane] = 0;
    }
}

GROUP_INLINE void collect_entries(double entries[SPAN_ROWS][GROUP], half_vectors *half,
                                  const solution *z, int64_t first)
{
    double scales[GROUP];
    double squares[GROUP];
    EACH_LANE(lane)
    {
        scales[lane] = power_of_two(z->exponent[lane] - half->exponent[lane]);
        squares[lane] = 0;
    }
    EACH_ROW(i)
    {
        EACH_LANE(lane)
        {
            const int64_t at = first + i;
            const double unscaled = z->high[i + 1][lane];
            const double entry = unscaled * scales[lane];
            const bool belongs = (at >= half->start[lane]) & (at < half->twist[lane]);
            entries[i][lane] = belongs ? entry : 0;
            squares[lane] = fma(entries[i][lane], entries[i][lane], squares[lane]);
            half->peak[lane] = at == half->twist[lane] ? entry : half->peak[lane];
            half->leader[lane] = at == half->start[lane] ? unscaled : half->leader[lane];
        }
    }
    EACH_LANE(lane)
    {
        half->squares[lane] += squares[lane];
    }
}

/* Stores those of a span's entries that the caller wants. */
GROUP_INLINE void store_entries(const tridiag_job *job, const vector_workspace *space,
                                const vector_group *group, int way, int64_t first,
                                const half_vectors *half, double entries[SPAN_ROWS][GROUP])
{
    const int64_t padding = space->row_count - job->t.n;
    const int64_t step = way == DOWNWARDS ? 1 : -1;
    const int64_t row = way == DOWNWARDS ? first - padding : job->t.n - 1 - first;
    const int from = (int)larger(way == DOWNWARDS ? -row : row - job->components + 1, 0);
    const int64_t most = way == DOWNWARDS ? job->components - row : row + 1;
    if (from >= smaller(most, SPAN_ROWS)) {
        return;
    }
    for (int lane = 0; lane < GROUP && group->position + lane < group->range.wanted; lane++) {
        const int64_t at = vector_start(job, group->index, group->position + lane) + row;
        const int end = (int)smaller(smaller(half->twist[lane] - first, most), SPAN_ROWS);
        EACH_ROW(i)
        {
            if (i >= from && i < end) {
                set_real(job->vectors, job->t.type, at + i * step, entries[i][lane]);
            }
        }
    }
}

GROUP_INLINE void write_half(half_vectors *half, const tridiag_job *job,
                             const vector_workspace *space, const vector_group *group, int way,
                             const shifts *x)
{
    int64_t last = 0;
    for (int lane = 0; lane < GROUP; lane++) {
        last = larger(last, half->twist[lane]);
    }
    solution z;
    solution_begin(&z);
    for (int64_t first = 0; first <= last; first += SPAN_ROWS) {
        double entries[SPAN_ROWS][GROUP];
        solve_span(&z, rows_of(space, group->index, way) + first, x);
        collect_entries(entries, half, &z, first);
        store_entries(job, space, group, way, first, half, entries);
        next_span(&z);
    }
}

SHARED_INLINE vector_facts join_halves_of(const half_vectors *top, const half_vectors *bottom,
                                          int lane)
{
    const double f = top->peak[lane];
    const double g = bottom->peak[lane];
    const double norm = sqrt(1 + top->squares[lane] / (f * f) + bottom->squares[lane] / (g * g));
    const double peak = (signbit(top->leader[lane]) == signbit(f) ? 1 : -1) / norm;
    const vector_facts facts = {.scales = {peak / f, peak / g}, .peak = peak};
    return facts;
}

/* Writes the group's vectors, unscaled, and their facts. */
GROUP_INLINE void solve_group(const tridiag_job *job, const vector_workspace *space,
                              group_scratch scratch, const vector_group *group)
{
    shifts x;
    twists best;
    half_vectors top;
    half_vectors bottom;
    refine(&x, job, space, group);
    find_twists(&best, space, scratch, group->index, &x);
    half_begin(&top, space, group->index, DOWNWARDS, &best);
    write_half(&top, job, space, group, DOWNWARDS, &x);
    half_begin(&bottom, space, group->index, UPWARDS, &best);
    write_half(&bottom, job, space, group, UPWARDS, &x);
    for (int lane = 0; lane < GROUP; lane++) {
        vector_facts facts = join_halves_of(&top, &bottom, lane);
        facts.base = x.base[lane];
        facts.offset = x.offset[lane];
        facts.twist = best.row[lane] - (space->row_count - job->t.n);
        space->facts[group->index * job->capacity + position_of(group, lane)] = facts;
    }
}
