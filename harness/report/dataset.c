#include "report/dataset.h"

#include "engine/outcome.h"
#include "support/memory.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static const char *const REQUIRED[] = {"variant", "device",   "threads", "cache",     "family",
                                       "status",  "median_s", "rate",    "rate_unit", NULL};
static const char *const OTHER_KEYS[] = {"family", "input", "seed", "cache", NULL};
static const char *const OTHER_NUMBERS[] = {"threads", "ci_low_s",         "ci_high_s",
                                            "total_s", "ceiling_fraction", NULL};

/* A family may bring an axis of its own, so two folders need not have the same axes. */
static bool add_axes(dataset *data, const table *csv, failure *why)
{
    for (const char *const *name = REQUIRED; *name; name++) {
        if (!table_require(csv, *name, why)) {
            return false;
        }
    }
    const size_t first = table_column(csv, "cache") + 1;
    const size_t end = table_column(csv, "family");
    if (first >= end) {
        return fail(why, EXIT_BAD_INPUT, "%s:%zu: there is no axis between 'cache' and 'family'",
                    csv->path, csv->header.line);
    }
    if (words_place(&data->keys, csv->header.cells[first]) != 0) {
        return fail(why, EXIT_BAD_INPUT, "%s:%zu: the first axis is '%s', but elsewhere it is '%s'",
                    csv->path, csv->header.line, csv->header.cells[first], data->keys.cells[0]);
    }
    for (size_t i = first + 1; i < end; i++) {
        record_include(&data->keys, csv->header.cells[i]);
    }
    return true;
}

static bool check_status(const dataset_row *row, failure *why)
{
    const char *status = dataset_text(row, "status");
    for (row_status known = ROW_PASS; known < ROW_STATUSES; known++) {
        if (!strcmp(status, status_name(known))) {
            return true;
        }
    }
    return fail(why, EXIT_BAD_INPUT,
                "%s:%zu: status is '%s', not pass, fail, crash, timeout or skip", row->csv->path,
                row->csv->rows[row->index].line, status);
}

/* Unlike a time, the outcome of a check may be infinite or not a number. */
static bool parse_measure(double *out, const dataset_row *row, const char *column, failure *why)
{
    const char *text = dataset_text(row, column);
    char *end;
    *out = strtod(text, &end);
    return (!*end && !isfinite(*out)) || table_number(out, row->csv, row->index, column, why);
}

static bool parse_row(dataset_row *row, const words *keys, failure *why)
{
    row->variant = dataset_text(row, "variant");
    row->threads = dataset_text(row, "threads");
    row->keys = allocate(keys->count, sizeof *row->keys);
    for (size_t i = 0; i < keys->count; i++) {
        row->keys[i] = dataset_text(row, keys->cells[i]);
    }
    double unused;
    bool ok = check_status(row, why) &&
              table_number(&row->size, row->csv, row->index, keys->cells[0], why) &&
              table_number(&row->median_s, row->csv, row->index, "median_s", why) &&
              table_number(&row->rate, row->csv, row->index, "rate", why) &&
              parse_measure(&unused, row, "error", why) &&
              parse_measure(&row->bound, row, "bound", why);
    for (const char *const *name = OTHER_NUMBERS; ok && *name; name++) {
        ok = table_number(&unused, row->csv, row->index, *name, why);
    }
    if (!dataset_is(row, "status", "pass")) {
        row->median_s = row->rate = NAN;
    }
    return ok;
}

static bool add_table(dataset *data, const source *folder, const table *csv, failure *why)
{
    for (size_t i = 0; i < csv->row_count; i++) {
        data->rows = grow(data->rows, data->row_count, sizeof *data->rows);
        data->rows[data->row_count++] = (dataset_row){.folder = folder, .csv = csv, .index = i};
    }
    return add_axes(data, csv, why);
}

bool dataset_gather(dataset *out, const char *problem, const source *folders, size_t count,
                    failure *why)
{
    *out = (dataset){.problem = problem, .is_exact = true};
    for (const source *folder = folders; folder < folders + count; folder++) {
        for (size_t i = 0; i < folder->problems.count; i++) {
            if (!strcmp(folder->problems.cells[i], problem) &&
                !add_table(out, folder, &folder->tables[i], why)) {
                return false;
            }
        }
    }
    out->axis_count = out->keys.count;
    for (const char *const *name = OTHER_KEYS; *name; name++) {
        record_include(&out->keys, *name);
    }
    for (size_t i = 0; i < out->row_count; i++) {
        if (!parse_row(&out->rows[i], &out->keys, why)) {
            return false;
        }
        out->is_exact &= !(out->rows[i].bound > 0);
    }
    return true;
}

void dataset_free(dataset *data)
{
    for (size_t i = 0; i < data->row_count; i++) {
        free(data->rows[i].keys);
    }
    free(data->rows);
    record_free(&data->keys);
}

const char *dataset_text(const dataset_row *row, const char *column)
{
    return table_text(row->csv, row->index, column);
}

bool dataset_is(const dataset_row *row, const char *column, const char *text)
{
    return !strcmp(dataset_text(row, column), text);
}

char *dataset_error_unit(const dataset *data)
{
    words units = {0};
    for (size_t i = 0; i < data->row_count; i++) {
        const char *unit = source_error_unit(data->rows[i].folder, data->problem);
        if (unit && *unit) {
            record_include(&units, unit);
        }
    }
    return words_into_line(&units, " or ");
}
