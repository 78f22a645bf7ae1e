/* The plain bisection of blocks.h on the CPU, for a vector of small matrices or blocks. */
#pragma once

#include "tridiag/blocks.h"
#include "tridiag/cpu_count.h"

enum { SMALL_ROWS = 2 * RESCALE_ROWS };

/* Shorter matrices are filled up with rows that lie above the spectrum. */
typedef struct {
    double diagonal[SMALL_ROWS][LANES], squares[SMALL_ROWS][LANES];
    double low[LANES], high[LANES];
    int64_t indices[LANES];
    int halvings;
} small_group;

/* With two rows each halving only waits for the one before, so the closed form does most of them.
 */
static inline bracket bracket_of_two(small_task task)
{
    const double mean = (task.rows[0].d + task.rows[1].d) / 2;
    const double half_gap = (task.rows[0].d - task.rows[1].d) / 2;
    const double radius = sqrt(half_gap * half_gap + task.rows[1].e * task.rows[1].e);
    const double value = mean + (2 * task.index - 1) * radius;
    const double error = 4 * DBL_EPSILON * (fabs(mean) + radius);
    return with_halvings((bracket){value - error, value + error, 0}, task.tolerance);
}

static inline void take_small_task(small_group *g, int lane, small_task task, bracket all, int rows)
{
    for (int i = 0; i < task.size; i++) {
        g->diagonal[i][lane] = task.rows[i].d;
        g->squares[i][lane] = raised_square(task.rows[i].e);
    }
    for (int i = task.size; i < rows; i++) {
        g->diagonal[i][lane] = PADDING_ROW.d;
        g->squares[i][lane] = raised_square(0);
    }
    g->low[lane] = all.low;
    g->high[lane] = all.high;
    g->indices[lane] = task.index;
    g->halvings = (int)larger(g->halvings, all.halvings);
}

typedef struct {
    double x, latest, previous;
    uint64_t falls;
} small_count;

ALWAYS_INLINE small_count begin_count(const small_group *g, int lane)
{
    const double x = (g->low[lane] + g->high[lane]) / 2;
    const double latest = (g->diagonal[0][lane] - x) * FIRST_MINOR;
    return (small_count){x, latest, FIRST_MINOR, 0};
}

ALWAYS_INLINE small_count count_row(small_count c, const small_group *g, int lane, int row)
{
    if (row == RESCALE_ROWS) {
        rescale(&c.latest, &c.previous);
    }
    const double next =
        (g->diagonal[row][lane] - c.x) * c.latest - g->squares[row][lane] * c.previous;
    return (small_count){c.x, next, c.latest,
                         c.falls + (row % 2 ? falls_among(c.previous, c.latest, next) : 0)};
}

ALWAYS_INLINE void end_count(small_count c, small_group *g, int lane, int rows)
{
    const uint64_t falls = c.falls + (rows % 2 ? falls_among(c.previous, c.latest, c.latest) : 0);
    const bool is_above = sign_changes(falls, c.latest) > g->indices[lane];
    g->high[lane] = is_above ? c.x : g->high[lane];
    g->low[lane] = is_above ? g->low[lane] : c.x;
}

/* `rows` is a constant wherever this is inlined, so the minors stay in registers. Two counts go
 * side by side, to hide each other's latency. */
ALWAYS_INLINE void halve_brackets(small_group *g, int rows)
{
    for (int lane = 0; lane < LANES / 2; lane++) {
        small_count first = begin_count(g, lane);
        small_count second = begin_count(g, lane + LANES / 2);
#pragma GCC unroll 32
        for (int row = 1; row < rows; row++) {
            first = count_row(first, g, lane, row);
            second = count_row(second, g, lane + LANES / 2, row);
        }
        end_count(first, g, lane, rows);
        end_count(second, g, lane + LANES / 2, rows);
    }
}

ALWAYS_INLINE void bisect_group(small_group *g, const small_task *tasks, int count, int rows)
{
    g->halvings = 0;
    bracket all = {0};
    for (int lane = 0; lane < LANES; lane++) {
        const small_task task = tasks[smaller(lane, count - 1)];
        if (rows == 2 && task.size == 2) {
            all = bracket_of_two(task);
        } else if (lane == 0 || (lane < count && task.rows != tasks[lane - 1].rows)) {
            all = first_bracket(task);
        }
        take_small_task(g, lane, task, all, rows);
    }
    for (int i = 0; i < g->halvings; i++) {
        halve_brackets(g, rows);
    }
}

/* There are 1 to LANES tasks. The group is filled up to the next of a few sizes. */
ALWAYS_INLINE void solve_small(double *values, const small_task *tasks, int count)
{
    int longest = 0;
    for (int i = 0; i < count; i++) {
        longest = (int)larger(longest, tasks[i].size);
    }
    small_group g;
#define UP_TO(rows) longest <= (rows) ? bisect_group(&g, tasks, count, rows):
    // clang-format off
    UP_TO(2) UP_TO(3) UP_TO(4) UP_TO(6) UP_TO(8) UP_TO(10) UP_TO(12) UP_TO(14) UP_TO(16)
    UP_TO(18) UP_TO(20) UP_TO(24)
        bisect_group(&g, tasks, count, SMALL_ROWS);
    // clang-format on
#undef UP_TO
    for (int lane = 0; lane < count && lane < LANES; lane++) {
        values[lane] = simplest_between(g.low[lane], g.high[lane]);
    }
}
