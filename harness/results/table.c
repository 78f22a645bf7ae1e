#include "results/table.h"

#include "support/memory.h"

#include <csv.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const char BYTE_ORDER_MARK[] = "\xEF\xBB\xBF";

typedef struct {
    table *csv;
    table_record record; /* the one being read */
    size_t line;
} reader;

static void free_record(table_record *record)
{
    for (size_t i = 0; i < record->count; i++) {
        free(record->cells[i]);
    }
    free(record->cells);
}

/* A spreadsheet saves a blank line as a run of commas. */
static bool is_blank(const table_record *record)
{
    for (size_t i = 0; i < record->count; i++) {
        if (*record->cells[i]) {
            return false;
        }
    }
    return true;
}

static void end_cell(void *text, size_t length, void *context)
{
    (void)length;
    table_record *record = &((reader *)context)->record;
    record->cells = grow(record->cells, record->count, sizeof *record->cells);
    record->cells[record->count++] = format_text("%s", (const char *)text);
}

static void end_record(int terminator, void *context)
{
    reader *in = context;
    table *csv = in->csv;
    if (is_blank(&in->record)) {
        free_record(&in->record);
    } else if (!csv->header.count) {
        csv->header = in->record;
    } else {
        csv->rows = grow(csv->rows, csv->row_count, sizeof *csv->rows);
        csv->rows[csv->row_count++] = in->record;
    }
    in->record = (table_record){.line = in->line + (terminator == '\n')};
}

/* libcsv is fed a line at a time because it does not count them. */
static bool parse(table *csv, FILE *file, failure *why)
{
    struct csv_parser parser;
    csv_init(&parser, CSV_STRICT | CSV_STRICT_FINI | CSV_APPEND_NULL | CSV_REPALL_NL);
    reader in = {.csv = csv, .record.line = 1};
    char *text = NULL;
    size_t capacity = 0;
    ssize_t length;
    const char *damage = NULL;
    while (!damage && (length = getline(&text, &capacity, file)) > 0) {
        const size_t mark = strlen(BYTE_ORDER_MARK);
        const size_t start = ++in.line == 1 && !strncmp(text, BYTE_ORDER_MARK, mark) ? mark : 0;
        const size_t rest = (size_t)length - start;
        if (strlen(text) != (size_t)length) {
            damage = "a zero byte; the file must be UTF-8 text";
        } else if (csv_parse(&parser, text + start, rest, end_cell, end_record, &in) != rest) {
            damage = "a quotation mark is out of place";
        }
    }
    if (!damage && csv_fini(&parser, end_cell, end_record, &in)) {
        damage = "a quotation mark is never closed";
    }
    free(text);
    free_record(&in.record);
    csv_free(&parser);
    if (ferror(file)) {
        return fail_errno(why, csv->path);
    }
    return !damage || fail(why, EXIT_BAD_INPUT, "%s:%zu: %s", csv->path, in.record.line, damage);
}

static bool check_shape(const table *csv, failure *why)
{
    const table_record *header = &csv->header;
    if (!header->count) {
        return fail(why, EXIT_BAD_INPUT, "%s:1: there is no header line", csv->path);
    }
    for (size_t i = 0; i < header->count; i++) {
        if (*header->cells[i] && table_column(csv, header->cells[i]) != i) {
            return fail(why, EXIT_BAD_INPUT, "%s:%zu: two columns are named '%s'", csv->path,
                        header->line, header->cells[i]);
        }
    }
    for (size_t i = 0; i < csv->row_count; i++) {
        if (csv->rows[i].count != header->count) {
            return fail(why, EXIT_BAD_INPUT, "%s:%zu: %zu fields, but the header has %zu",
                        csv->path, csv->rows[i].line, csv->rows[i].count, header->count);
        }
    }
    return true;
}

bool table_read(table *out, const char *path, failure *why)
{
    *out = (table){.path = format_text("%s", path)};
    FILE *file = fopen(path, "r");
    if (!file) {
        return fail_errno(why, path);
    }
    const bool parsed = parse(out, file, why);
    fclose(file);
    return parsed && check_shape(out, why);
}

void table_free(table *csv)
{
    for (size_t i = 0; i < csv->row_count; i++) {
        free_record(&csv->rows[i]);
    }
    free_record(&csv->header);
    free(csv->rows);
    free(csv->path);
}

size_t table_column(const table *csv, const char *name)
{
    size_t column = 0;
    while (column < csv->header.count && strcmp(csv->header.cells[column], name) != 0) {
        column++;
    }
    return column;
}

bool table_require(const table *csv, const char *name, failure *why)
{
    return table_column(csv, name) < csv->header.count ||
           fail(why, EXIT_BAD_INPUT, "%s:%zu: there is no column named '%s'", csv->path,
                csv->header.line, name);
}

const char *table_text(const table *csv, size_t row, const char *name)
{
    const size_t column = table_column(csv, name);
    return column < csv->header.count ? csv->rows[row].cells[column] : "";
}

bool table_number(double *out, const table *csv, size_t row, const char *name, failure *why)
{
    const char *text = table_text(csv, row, name);
    if (!*text) {
        *out = NAN;
        return true;
    }
    char *end;
    *out = strtod(text, &end);
    return (!*end && isfinite(*out)) ||
           fail(why, EXIT_BAD_INPUT, "%s:%zu: %s is '%s', which is not a number", csv->path,
                csv->rows[row].line, name, text);
}
