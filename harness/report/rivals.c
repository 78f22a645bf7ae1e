#include "report/rivals.h"

#include <stdlib.h>

const char *const RIVAL_ROLES[] = {"baseline", "peer", NULL};

static bool is_fair(const dataset_row *row, const dataset_row *other)
{
    return !dataset_is(row, "device", "cpu") ||
           (dataset_is(other, "device", "cpu") &&
            strtod(other->threads, NULL) <= strtod(row->threads, NULL));
}

const dataset_row *rival_of(const grid *layout, const dataset_row *row, const char *role)
{
    const bool contends = dataset_is(row, "role", "tuned") || dataset_is(row, "role", "plugin");
    if (!contends || !(row->median_s > 0)) {
        return NULL;
    }
    const size_t line = grid_line_of(layout, row);
    const dataset_row *best = NULL;
    for (size_t column = 0; column < layout->column_count; column++) {
        const dataset_row *other = grid_cell(layout, line, column);
        if (other && other->median_s > 0 && dataset_is(other, "role", role) &&
            is_fair(row, other) && (!best || other->median_s < best->median_s)) {
            best = other;
        }
    }
    return best;
}
