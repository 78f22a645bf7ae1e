/* All problems' speed-ups in one figure. Each comparison is a series in a panel of its own. */
#include "report/figures.h"
#include "report/format.h"
#include "report/headline.h"
#include "support/memory.h"

#include <stdlib.h>

/* "cuda over m4ri, 1 thread", with every rival that is the best at some size. */
static char *describe_comparison(const headline *top, rival_role role)
{
    string_list rivals = {0};
    FOR_EACH_ROW (row, top->curve) {
        const data_row *rival = row->rivals[role];
        if (rival) {
            strings_take_once(&rivals,
                              format_with_threads(rival->variant, rival->threads, row->threads));
        }
    }
    AUTO_FREE char *own = format_with_threads(top->row->variant, top->row->threads, "");
    AUTO_FREE char *names = strings_join(&rivals, " or ");
    return format_text("%s%s%s over %s", top->row->folder->prefix, own,
                       *top->row->threads ? "," : "", names);
}

static bool add_comparison(figure *f, const headline *top, rival_role role)
{
    const data_row *quoted = headline_compared(top, role);
    if (!quoted) {
        return false;
    }
    series line = {describe_comparison(top, role), SHAPE_CLOUD, quoted->variant,
                   .style = style_of_variant(&top->data->variants, quoted->variant)};
    FOR_EACH_ROW (row, top->curve) {
        if (row->rivals[role]) {
            const double speedup = row->rivals[role]->median_s / row->median_s;
            point tick = {f->panels.count, speedup, speedup, .marked = row == quoted};
            if (tick.marked) {
                tick.note = extend_text(format_speedup(row, row->rivals[role]), " at %s=%s",
                                        top->data->case_keys.items[0], row->keys[0]);
            }
            series_add(&line, tick);
        }
    }
    figure_add_series(f, line);
    strings_add(&f->panels, top->data->problem);
    strings_include(&f->captions, quoted->folder->hardware);
    return true;
}

/* Lyra2 has no rival on the CPU, and would have no line but for its reference. */
static void add_comparisons(figure *f, headline top)
{
    const bool has_baseline = add_comparison(f, &top, RIVAL_BASELINE);
    if (!add_comparison(f, &top, RIVAL_PEER) && !has_baseline) {
        add_comparison(f, &top, RIVAL_REFERENCE);
    }
    free(top.curve.items);
}

void add_summary_figure(figure_list *list, const report_data *all)
{
    figure f = {format_text("summary"), .is_summary = true,
                .x = {format_text("speed-up"), SCALE_LOG, .rule = 1},
                .title = format_text(
                    "Speed-up over the baseline and the best peer, or else the reference")};
    strings_add(&f.captions,
                "a tick for each measured size, and a marker for the size that is named");
    for (const dataset *data = all->problems; data < all->problems + all->problem_count; data++) {
        for (size_t i = 0; i < all->folder_count; i++) {
            add_comparisons(&f, headline_find(data, &all->folders[i], "cuda"));
            add_comparisons(&f, headline_find(data, &all->folders[i], "cpu"));
        }
    }
    note_missing(&f.captions, "No comparison was measured for ", all, &f.panels);
    if (f.series_count > 0) {
        figure_list_add(list, f);
    } else {
        figure_free(&f);
    }
}
