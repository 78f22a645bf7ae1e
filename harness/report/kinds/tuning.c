/* Every configuration that was tried, with the best on each case marked and named in the legend. */

#include "report/kinds/kinds.h"
#include "support/memory.h"

#include <stdlib.h>

static const unsigned TRIAL_COLOUR = 0x999999;
static const unsigned TIE_COLOUR = 0x333333;

/* One configuration on one case. */
typedef struct {
    const data_row *row;
    point at;
} trial;

typedef struct {
    trial *items;
    size_t count;
} trial_list;

static int by_y(const void *left, const void *right)
{
    const double a = ((const trial *)left)->at.y;
    const double b = ((const trial *)right)->at.y;
    return (a > b) - (a < b);
}

static int by_y_descending(const void *left, const void *right)
{
    return by_y(right, left);
}

/* Best first. */
static trial_list rank_trials(const view *v, row_list same_case)
{
    trial_list trials = {allocate(same_case.count, sizeof(trial)), 0};
    CLEANUP(groups_free) row_list *configurations = rows_by(same_case, "params");
    FOR_EACH_GROUP (rows, configurations) {
        trials.items[trials.count] = (trial){rows->items[0], view_point(v, *rows, v->y)};
        trials.count += trials.items[trials.count].at.y > 0;
    }
    qsort(trials.items, trials.count, sizeof(trial),
          v->y.quantity->less_is_better ? by_y : by_y_descending);
    return trials;
}

/* The tuner's own choice counts before the fastest trial, which may only have been lucky. */
static const trial *best_of(trial_list trials)
{
    for (const trial *t = trials.items; t < trials.items + trials.count; t++) {
        if (t->row->stored->tuning == TUNING_BEST) {
            return t;
        }
    }
    return trials.items;
}

static series mark_best(const view *v, const trial *best, bool among_sizes)
{
    series mark = view_series(v, best->row);
    AUTO_FREE char *size = value_label(v->chosen, best->row, v->x, true);
    const char *params = row_text(best->row, "params");
    mark.shape = SHAPE_MARKS;
    free(mark.label);
    mark.label = format_text("best%s%s: %s", among_sizes ? " at " : "", among_sizes ? size : "",
                             label_or(v->chosen, params, params));
    series_add(&mark, best->at);
    return mark;
}

/* Along a parameter all the rows are of one case, and along a size each place is. */
static void add_trials(figure *f, const view *v, row_list rows, bool by_rank)
{
    const bool along_cases = strings_has(&v->data->case_keys, v->x) || strcmp(v->x, "threads") == 0;
    CLEANUP(groups_free)
    row_list *cases = along_cases ? rows_by(rows, v->x) : rows_group(rows, false, NULL);
    series cloud = view_series(v, rows.items[0]);
    cloud.shape = SHAPE_CLOUD;
    cloud.style = (line_style){TRIAL_COLOUR, .marker = RING_MARKER};
    cloud.variant = "";
    series ties = {format_text("tied with the best"), SHAPE_CLOUD, "",
                   .style = {TIE_COLOUR, .marker = style_marker(0)}};
    AUTO_FREE series *marks = allocate(rows.count, sizeof *marks);
    size_t mark_count = 0;
    FOR_EACH_GROUP (same_case, cases) {
        const trial_list trials = rank_trials(v, *same_case);
        for (size_t i = 0; i < trials.count; i++) {
            point *at = &trials.items[i].at;
            at->order = at->x = by_rank ? (double)i + 1 : at->x;
            point plain = point_at(at->x, at->y);
            plain.marked = at->marked;
            series_add(trials.items[i].row->stored->tuning == TUNING_TIE ? &ties : &cloud, plain);
        }
        if (trials.count > 0) {
            marks[mark_count++] = mark_best(v, best_of(trials), groups_count(cases) > 1);
        }
        free(trials.items);
    }
    figure_add_series(f, cloud);
    figure_add_series(f, ties);
    for (size_t i = 0; i < mark_count; i++) {
        figure_add_series(f, marks[i]);
    }
}

/* Those of `assay tune`, or else those of a sweep over parameters. */
static row_list trials_among(row_list rows)
{
    row_list tuned = {0};
    row_list swept = {0};
    FOR_EACH_ROW (row, rows) {
        if (row->parameters && !row_is_winner(row)) {
            rows_add(stored_is_trial(row->stored) ? &tuned : &swept, row);
        }
    }
    rows_free(tuned.count > 0 ? &swept : &tuned);
    return tuned.count > 0 ? tuned : swept;
}

/* On one case the configurations stand in order of merit, and other variants are levels. */
void add_tuning(figure *f, view *v)
{
    const bool by_rank = json_object_size(v->categories) == 1;
    if (by_rank) {
        axis_free(&f->x);
        f->x = (figure_axis){format_text("configurations, best first"), .scale = SCALE_LINEAR};
    }
    view_join(v, CONFIGURATION);
    FOR_EACH_GROUP (rows, v->curves) {
        CLEANUP(rows_free) row_list trials = trials_among(*rows);
        if (trials.count > 0) {
            add_trials(f, v, trials, by_rank);
        } else if (!rows->items[0]->parameters) {
            series other = view_curve(v, *rows, v->y);
            other.is_level |= by_rank;
            figure_add_series(f, other);
        }
    }
}
