#include "results/junit.h"

#include "support/memory.h"
#include "support/utf8.h"

#include <stdlib.h>

bool junit_begin(junit_report *report, const char *path, failure *why)
{
    *report = (junit_report){0};
    report->cases = open_memstream(&report->text, &report->length);
    if (path && !output_file_open(&report->file, path, why)) {
        report->file.stream = NULL;
        junit_end(report);
        return false;
    }
    return true;
}

static void put_attribute(FILE *file, const char *name, const char *text)
{
    fprintf(file, " %s=\"", name);
    AUTO_FREE char *valid = utf8_make_valid(format_text("%s", text));
    for (const unsigned char *c = (const unsigned char *)valid; *c; c++) {
        if (strchr("<>&\"", *c)) {
            fprintf(file, "&#%d;", *c);
        } else {
            fputc(*c < ' ' ? ' ' : *c, file);
        }
    }
    fputc('"', file);
}

void junit_add(junit_report *report, const planned_case *planned, const outcome *rows)
{
    static const char *const elements[ROW_STATUSES] = {[ROW_FAIL] = "failure",
                                                       [ROW_CRASH] = "error",
                                                       [ROW_TIMEOUT] = "error",
                                                       [ROW_SKIP] = "skipped"};
    for (size_t i = 0; report->cases && i < planned->row_count; i++) {
        AUTO_FREE char *arguments = row_args(planned, &planned->rows[i]);
        fputs("  <testcase", report->cases);
        put_attribute(report->cases, "classname", planned->test_case.problem->name);
        put_attribute(report->cases, "name", arguments);
        if (elements[rows[i].status]) {
            fprintf(report->cases, "><%s", elements[rows[i].status]);
            put_attribute(report->cases, "message", rows[i].verdict.note);
            fputs("/></testcase>\n", report->cases);
        } else {
            fputs("/>\n", report->cases);
        }
    }
}

bool junit_write(junit_report *report, const size_t *counts, failure *why)
{
    output_file file = report->file;
    report->file.stream = NULL;
    if (!report->cases || fflush(report->cases) != 0) {
        return output_file_close(&file, false, why);
    }
    const size_t errors = counts[ROW_CRASH] + counts[ROW_TIMEOUT];
    const int written =
        fprintf(file.stream,
                "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n"
                "<testsuite name=\"assay\" tests=\"%zu\" failures=\"%zu\" errors=\"%zu\" "
                "skipped=\"%zu\">\n%s</testsuite>\n",
                counts[ROW_PASS] + counts[ROW_FAIL] + errors + counts[ROW_SKIP], counts[ROW_FAIL],
                errors, counts[ROW_SKIP], report->text);
    return output_file_close(&file, written > 0, why);
}

void junit_end(junit_report *report)
{
    if (report->file.stream) {
        output_file_close(&report->file, false, &(failure){0});
    }
    if (report->cases) {
        fclose(report->cases);
    }
    free(report->text);
}
