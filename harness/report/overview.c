#include "report/overview.h"

#include "report/headline.h"
#include "report/rivals.h"
#include "report/sheet.h"
#include "support/memory.h"

#include <stdlib.h>

static const char *const VARIANTS[] = {"cuda", "cpu", NULL};

/* One line of the figure. */
typedef struct {
    headline top;
    const char *role;
} comparison;

typedef struct {
    comparison *items;
    size_t count;
    words problems;
} comparisons;

static void add_if_measured(comparisons *lines, headline top, const char *role)
{
    if (top.row && headline_compared(&top, role)) {
        lines->items = grow(lines->items, lines->count, sizeof *lines->items);
        lines->items[lines->count++] = (comparison){top, role};
        record_include(&lines->problems, top.layout->data->problem);
    }
}

/* Lyra2 has no rival on the CPU, and would have no line but for its reference. */
static void add_comparisons(comparisons *lines, headline top)
{
    const size_t before = lines->count;
    for (const char *const *role = RIVAL_ROLES; *role; role++) {
        add_if_measured(lines, top, *role);
    }
    if (lines->count == before) {
        add_if_measured(lines, top, "reference");
    }
}

/* "cuda over m4ri, 1 thread", with every rival that is the best at some size. */
static char *describe(const comparison *line)
{
    const dataset *data = line->top.layout->data;
    words rivals = {0};
    for (const dataset_row *row = data->rows; row < data->rows + data->row_count; row++) {
        const dataset_row *rival = headline_rival(&line->top, row, line->role);
        if (rival) {
            char *name = format_with_threads(rival->variant, rival->threads, row->threads);
            record_include(&rivals, name);
            free(name);
        }
    }
    const dataset_row *row = line->top.row;
    const char *label = row->folder->label;
    char *own = format_with_threads(row->variant, row->threads, "");
    char *names = words_into_line(&rivals, " or ");
    char *text = format_text("%s%s%s%s over %s", label, *label ? ": " : "", own,
                             *row->threads ? "," : "", names);
    free(names);
    free(own);
    return text;
}

static void write_points(FILE *out, const comparison *line, const char *omitted)
{
    const dataset *data = line->top.layout->data;
    const dataset_row *quoted = headline_compared(&line->top, line->role);
    char *problem = one_line_copy(data->problem);
    char *name = describe(line);
    for (const dataset_row *row = data->rows; row < data->rows + data->row_count; row++) {
        const dataset_row *rival = headline_rival(&line->top, row, line->role);
        if (rival) {
            char *ratio = format_ratio(rival->median_s / row->median_s);
            char *quote = format_text("%s× at %s=%s", ratio, data->keys.cells[0], row->keys[0]);
            gnuplot_fields(out,
                           (const char *[]){problem, row->variant, name, row == quoted ? quote : "",
                                            row->folder->hardware, omitted, NULL});
            fprintf(out, "%e\n", rival->median_s / row->median_s);
            free(quote);
            free(ratio);
        }
    }
    free(name);
    free(problem);
}

void overview_add(figure_list *list, const corpus *all, const char *subject)
{
    comparisons lines = {0};
    for (size_t p = 0; p < all->problem_count; p++) {
        for (size_t f = 0; f < all->folder_count; f++) {
            for (const char *const *variant = VARIANTS; *variant; variant++) {
                add_comparisons(&lines,
                                headline_find(&all->layouts[p], &all->folders[f], *variant));
            }
        }
    }
    if (lines.count > 0) {
        char *omitted = headline_missing("No comparison was measured for ", &lines.problems);
        FILE *out =
            figure_list_add(list, (figure){"summary", subject, .name = format_text("summary")});
        fputs("problem,variant,comparison,headline,hardware,omitted,speedup\n", out);
        for (size_t i = 0; i < lines.count; i++) {
            write_points(out, &lines.items[i], omitted);
        }
        fclose(out);
        free(omitted);
    }
    record_free(&lines.problems);
    free(lines.items);
}
