#include "results/table.h"

#include "support/memory.h"
#include "support/utf8.h"

#include <csv.h>
#include <errno.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
    table *csv;
    table_reading how;
    table_record record; /* the one being read */
    size_t line;
    bool header_checked;
    size_t rows_checked;
} reader;

/* A spreadsheet saves a blank line as a run of commas, and joined files repeat their header. */
static bool holds_nothing(const string_list *cells, const string_list *header)
{
    bool blank = true;
    bool repeated = cells->count == header->count;
    for (size_t i = 0; i < cells->count; i++) {
        blank = blank && !*cells->items[i];
        repeated = repeated && strcmp(cells->items[i], header->items[i]) == 0;
    }
    return blank || repeated;
}

static void end_cell(void *text, size_t length, void *context)
{
    (void)length;
    strings_add(&((reader *)context)->record.cells, text);
}

static void end_record(int terminator, void *context)
{
    reader *in = context;
    table *csv = in->csv;
    if (holds_nothing(&in->record.cells, &csv->header)) {
        strings_free(&in->record.cells);
    } else if (!csv->header.count) {
        csv->header = in->record.cells;
        csv->header_line = in->record.line;
    } else {
        csv->rows = grow(csv->rows, csv->row_count, sizeof *csv->rows);
        csv->rows[csv->row_count++] = in->record;
    }
    in->record = (table_record){.line = in->line + (terminator == '\n')};
}

static bool check_header(const table *csv, failure *why)
{
    const string_list *header = &csv->header;
    for (size_t i = 0; i < header->count; i++) {
        if (*header->items[i] && strings_find(header, header->items[i]) != i) {
            return refuse(why, "%s:%zu: two columns are named '%s'", csv->path, csv->header_line,
                          header->items[i]);
        }
    }
    return true;
}

/* Checks the records that have ended since the last call, and shows them to any visitor. */
static bool take_records(reader *in, failure *why)
{
    table *csv = in->csv;
    if (!in->header_checked && !check_header(csv, why)) {
        return false;
    }
    in->header_checked = csv->header.count > 0;
    for (; in->rows_checked < csv->row_count; in->rows_checked++) {
        const table_record *row = &csv->rows[in->rows_checked];
        if (row->cells.count != csv->header.count) {
            return refuse(why, "%s:%zu: %zu fields, but the header has %zu", csv->path, row->line,
                          row->cells.count, csv->header.count);
        }
        if (in->how.visit && !in->how.visit(csv, in->rows_checked, in->how.context, why)) {
            return false;
        }
    }
    for (; in->how.visit && csv->row_count > 0; in->rows_checked--) {
        strings_free(&csv->rows[--csv->row_count].cells);
    }
    return true;
}

static bool fail_here(const reader *in, const char *damage, failure *why)
{
    return refuse(why, "%s:%zu: %s", in->csv->path, in->record.line, damage);
}

/* libcsv is fed a line at a time because it does not count them. */
static bool parse_line(reader *in, struct csv_parser *parser, const char *text, size_t length,
                       failure *why)
{
    if (in->how.cut_short && text[length - 1] != '\n') {
        return !memchr(text, '\r', length - 1) || fail_here(in, "a line feed is missing", why);
    }
    in->line++;
    if (strlen(text) != length) {
        return fail_here(in, "a zero byte; the file must be UTF-8 text", why);
    }
    const size_t start = utf8_mark_length(text);
    const size_t rest = length - start;
    return csv_parse(parser, text + start, rest, end_cell, end_record, in) == rest
               ? take_records(in, why)
               : fail_here(in, "a quotation mark is out of place", why);
}

static bool parse(reader *in, FILE *file, failure *why)
{
    struct csv_parser parser;
    csv_init(&parser, CSV_STRICT | CSV_STRICT_FINI | CSV_APPEND_NULL | CSV_REPALL_NL);
    AUTO_FREE char *text = NULL;
    size_t capacity = 0;
    bool fine = true;
    for (ssize_t length; fine && (length = getline(&text, &capacity, file)) > 0;) {
        fine = parse_line(in, &parser, text, (size_t)length, why);
    }
    fine = fine && (!ferror(file) || fail_errno(why, in->csv->path)) &&
           (csv_fini(&parser, end_cell, end_record, in) == 0
                ? take_records(in, why)
                : fail_here(in, "a quotation mark is never closed", why));
    strings_free(&in->record.cells);
    csv_free(&parser);
    return fine;
}

bool table_scan(table *out, const char *path, table_reading how, failure *why)
{
    *out = (table){.path = format_text("%s", path)};
    FILE *file = fopen(path, "r");
    if (!file) {
        return (how.cut_short && errno == ENOENT) || fail_errno(why, path);
    }
    const bool parsed = parse(&(reader){out, how, .record.line = 1}, file, why);
    fclose(file);
    return parsed && (out->header.count > 0 || how.cut_short ||
                      refuse(why, "%s:1: there is no header line", path));
}

void table_free(table *csv)
{
    for (size_t i = 0; i < csv->row_count; i++) {
        strings_free(&csv->rows[i].cells);
    }
    strings_free(&csv->header);
    free(csv->rows);
    free(csv->path);
}

bool table_require(const table *csv, const char *name, failure *why)
{
    return strings_has(&csv->header, name) ||
           refuse(why, "%s:%zu: there is no column named '%s'", csv->path, csv->header_line, name);
}

const char *table_text(const table *csv, size_t row, const char *name)
{
    const size_t column = strings_find(&csv->header, name);
    return column < csv->header.count ? csv->rows[row].cells.items[column] : "";
}

bool table_number(double *out, const table *csv, size_t row, const char *name, failure *why)
{
    const char *text = table_text(csv, row, name);
    char *end = NULL;
    const double value = strtod(text, &end);
    *out = *text ? value : NAN;
    return (!*end && isfinite(value)) || table_refuse(csv, row, name, "a number", why);
}

bool table_refuse(const table *csv, size_t row, const char *name, const char *wanted, failure *why)
{
    return refuse(why, "%s:%zu: %s is '%.100s', which is not %s", csv->path, csv->rows[row].line,
                  name, table_text(csv, row, name), wanted);
}

bool table_looks_like_formula(const char *text)
{
    const char first = text[strspn(text, " \t\r\n")];
    return first && strchr("=+-@", first);
}

static void put_cell(FILE *file, const char *text)
{
    /* Readers drop the blanks at the ends of a bare cell. */
    const bool padded = *text && (*text == ' ' || text[strlen(text) - 1] == ' ');
    const char *quote = padded || strpbrk(text, ",\"") ? "\"" : "";
    fputs(quote, file);
    for (; *text; text++) {
        fputs(*text == '"' ? quote : "", file);
        fputc(*text == '\r' || *text == '\n' ? ' ' : *text, file);
    }
    fputs(quote, file);
}

void table_put_line(FILE *file, string_list cells)
{
    for (size_t i = 0; i < cells.count; i++) {
        put_cell(file, cells.items[i]);
        fputs(i + 1 < cells.count ? "," : "\r\n", file);
    }
    strings_free(&cells);
}
