/* Tables for a terminal, and as Markdown, LaTeX and HTML. */
#pragma once

#include "report/figure.h"
#include "report/tables.h"

void terminal_print(FILE *out, const report_table *t);
void markdown_print(FILE *out, const report_table *t);

/* A tabular that needs no package, with the captions and notes below it. */
void latex_print(FILE *out, const report_table *t);

/* Rows and facts as the commands of paper/values.sty, so that a document can quote a number and
 * never retype it. For each folder there is "\assayfolder{LABEL}", then "\assayfact{NAME}{VALUE}"
 * for each fact, and "\assayrow{PROBLEM}{VARIANT}{ COLUMN=VALUE ... }" for each row. */
void latex_print_values(FILE *out, const report_data *all);

/* One page with a section for each table, which also shows the figures that name it. */
void html_print(FILE *out, const report_table *tables, size_t count, const figure_list *figures);

/* A list of these ends with one of all zeros. */
typedef struct {
    const char *text, *spelling;
} escape;

/* Writes `text` on one line so that none of it is taken for markup, between two pieces that are. */
void markup_put(FILE *out, const escape *escapes, const char *before, const char *text,
                const char *after);

/* The same for a list, in runs of `length` items. */
void markup_put_list(FILE *out, const escape *escapes, const string_list *list, size_t length,
                     const char *before, const char *between, const char *after);
