#include "results/upgrade.h"

#include <string.h>

typedef struct {
    const char *problem, *axis, *value;
} added_axis;

static const added_axis ADDED_AXES[] = {
    {"tridiag-eig", "vectors", "none"},
    {"tridiag-eig", "select", "index"},
    {"tridiag-eig", "low", "0"},
    {"tridiag-eig", "high", "1"},
    {0},
};

const char *upgrade_default(const char *problem, const char *column)
{
    for (const added_axis *added = ADDED_AXES; added->problem; added++) {
        if (strcmp(added->problem, problem) == 0 && strcmp(added->axis, column) == 0) {
            return added->value;
        }
    }
    return "";
}

void upgrade_rows(const char *problem, table *csv, json_t *description)
{
    for (const added_axis *added = ADDED_AXES; added->problem; added++) {
        if (strcmp(added->problem, problem) != 0 || csv->header.count == 0) {
            continue;
        }
        json_auto_t *axis =
            json_pack("{s:{s:s, s:s}}", added->axis, "label", added->axis, "default", added->value);
        json_object_update_missing(json_object_get(description, "axes"), axis);
        if (strings_include(&csv->header, added->axis)) {
            csv->added_columns++;
            for (size_t row = 0; row < csv->row_count; row++) {
                strings_add(&csv->rows[row].cells, added->value);
            }
        }
    }
}
