#include "results/doubt.h"

#include "results/schema.h"
#include "support/statistics.h"

#include <stdio.h>

/* How far an honest kernel can pass the roofline. Strassen's method saves work, reading is faster
 * than copying, and the caches are many times faster than memory. */
static const double MOST_COLD_SHARE = 3;
static const double MOST_WARM_SHARE = 30;

static void doubt_row(const machine *here, const problem_case *test_case, const planned_row *row,
                      outcome *result)
{
    size_t disturbed = 0;
    for (size_t i = 0; i < result->sample_count; i++) {
        disturbed += result->marks[i].disturbed;
    }
    const double median = summarise(result->seconds, result->sample_count).median;
    const double share = row_roofline(here, test_case, row) / median;
    if (result->repeated_seconds > 0) {
        snprintf(result->verdict.note, ASSAY_NOTE_SIZE,
                 DOUBT_FRESH_INPUTS ", since it is %.1f times faster on one that it knows",
                 median / result->repeated_seconds);
    } else if (share > (row->warm ? MOST_WARM_SHARE : MOST_COLD_SHARE)) {
        snprintf(result->verdict.note, ASSAY_NOTE_SIZE,
                 DOUBT_PREFIX
                 " %.1f times faster than the roofline, so it does not do all the work "
                 "that the case counts",
                 share);
    } else if (is_mostly_disturbed((double)disturbed, (double)result->sample_count)) {
        snprintf(result->verdict.note, ASSAY_NOTE_SIZE,
                 DOUBT_PREFIX " %zu of %zu samples had to wait for a core", disturbed,
                 result->sample_count);
    }
}

void doubt_rows(const machine *here, const planned_case *planned, outcome *rows)
{
    for (size_t i = 0; i < planned->row_count; i++) {
        if (rows[i].status == ROW_PASS && rows[i].sample_count > 0) {
            doubt_row(here, &planned->test_case, &planned->rows[i], &rows[i]);
        }
    }
}
