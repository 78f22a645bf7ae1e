#include "results/columns.h"

#include "device/roofline.h"
#include "plan/column_names.h"
#include "support/memory.h"
#include "support/statistics.h"
#include "support/utf8.h"

#include <inttypes.h>
#include <stdlib.h>
#include <strings.h>

char *columns_path(const char *folder, const char *problem, table_kind kind)
{
    return format_text("%s/%s%s.csv", folder, problem, kind == TABLE_SAMPLES ? ".samples" : "");
}

static void add_names(table_record *header, const char *names)
{
    char *copy = format_text("%s", names);
    for (char *rest = copy; rest;) {
        record_add(header, strsep(&rest, ","));
    }
    free(copy);
}

static bool has_bytes_column(const problem_case *of)
{
    for (size_t i = 0; i < of->value_count; i++) {
        if (strcasecmp(of->values[i].axis, BYTES_COLUMN) == 0) {
            return false;
        }
    }
    return true;
}

table_record columns_header(const problem_case *of, table_kind kind)
{
    table_record header = {0};
    add_names(&header, COLUMNS_BEFORE_AXES);
    for (size_t i = 0; i < of->value_count; i++) {
        record_add(&header, of->values[i].axis);
    }
    add_names(&header, COLUMNS_AFTER_AXES);
    add_names(&header, kind == TABLE_SAMPLES ? SAMPLE_COLUMNS : ROW_COLUMNS);
    if (kind == TABLE_ROWS && has_bytes_column(of)) {
        record_add(&header, BYTES_COLUMN);
    }
    return header;
}

table_record columns_key(const problem_case *of, const planned_row *row)
{
    const assay_variant *variant = row->variant;
    char threads[16];
    char seed[24];
    snprintf(threads, sizeof threads, "%d", row->threads);
    snprintf(seed, sizeof seed, "%" PRIu64, of->seed);
    table_record key = {0};
    record_add(&key, of->problem->name);
    record_add(&key, variant->name);
    record_add(&key, role_name(variant->role));
    record_add(&key, device_name(variant_device(variant)));
    record_add(&key, variant->memory == ASSAY_MEMORY_HOST ? threads : "");
    record_add(&key, row->warm ? "warm" : "cold");
    for (size_t i = 0; i < of->value_count; i++) {
        record_add(&key, of->values[i].text);
    }
    record_add(&key, of->family ? of->family->name : "");
    char *files = case_file_args(of, false);
    record_add(&key, *files ? strchr(files, '=') + 1 : "");
    free(files);
    record_add(&key, seed);
    return key;
}

/* A variant that makes its own transfers is bound by the bus, which is not measured. */
double columns_roofline(const machine *here, const problem_case *of, const planned_row *row)
{
    const assay_memory memory = row->variant->memory;
    return memory == ASSAY_MEMORY_PAGEABLE
               ? 0
               : roofline_seconds(here, &of->layout, memory, row->threads);
}

/* A plug-in's words. A spreadsheet would take some for a formula, but for an apostrophe. */
static void put_text(FILE *file, const char *text)
{
    const char first = text[strspn(text, " \t\r\n")];
    char *cell = format_text("%s%s", first && strchr("=+-@", first) ? "'" : "", text);
    table_put_cell(file, utf8_make_valid(cell));
    free(cell);
}

/* From samples to ceiling_fraction. */
static void put_times(FILE *file, const machine *here, const problem_case *of,
                      const planned_row *row, const outcome *result)
{
    size_t throttled = 0;
    for (size_t i = 0; i < result->sample_count; i++) {
        throttled += result->throttled[i];
    }
    const summary_statistics s = summarise(result->seconds, result->sample_count);
    const double rate = s.median > 0 ? of->layout.work / s.median : 0;
    fprintf(file, "%zu,%zu,%.6g,%.6g,%.6g,%.6g,%.6g,%.6g,", result->sample_count, throttled,
            s.median, s.least, s.low, s.high, s.median + result->transfer_seconds, rate);
    put_text(file, of->problem->rate_unit);
    fputc(',', file);
    const double least = columns_roofline(here, of, row);
    if (least > 0) {
        fprintf(file, "%.6g", s.median > 0 ? least / s.median : 0);
    }
}

static void put_row(FILE *file, const row_origin *origin, const problem_case *of,
                    const planned_row *row, const outcome *result)
{
    table_record key = columns_key(of, row);
    record_put(file, &key, ",");
    record_free(&key);
    fprintf(file, "%s,", status_name(result->status));
    put_text(file, result->verdict.check);
    if (*result->verdict.check) {
        fprintf(file, ",%.17g,%.17g,", result->verdict.error, result->verdict.bound);
    } else {
        fputs(",,,", file);
    }
    if (result->status == ROW_PASS && origin->timed) {
        put_times(file, origin->machine, of, row, result);
    } else {
        fputs(",,,,,,,,,", file);
    }
    fputc(',', file);
    if (result->status == ROW_PASS && result->workspace_bytes > 0) {
        fprintf(file, "%zu", result->workspace_bytes);
    }
    fprintf(file, ",%s,", origin->run_id);
    put_text(file, result->verdict.note);
    if (has_bytes_column(of)) {
        fprintf(file, of->layout.bytes > 0 ? ",%.0f" : ",", of->layout.bytes);
    }
    fputs("\r\n", file);
}

static void put_samples(FILE *file, const row_origin *origin, const problem_case *of,
                        const planned_row *row, const outcome *result)
{
    table_record key = columns_key(of, row);
    for (size_t i = 0; result->status == ROW_PASS && i < result->sample_count; i++) {
        record_put(file, &key, ",");
        fprintf(file, "%zu,%.6g,%d,%s\r\n", i, result->seconds[i], result->throttled[i],
                origin->run_id);
    }
    record_free(&key);
}

void columns_put(FILE *file, table_kind kind, const row_origin *origin, const planned_case *planned,
                 const outcome *rows)
{
    for (size_t i = 0; i < planned->row_count; i++) {
        (kind == TABLE_SAMPLES ? put_samples : put_row)(file, origin, &planned->test_case,
                                                        &planned->rows[i], &rows[i]);
    }
}
