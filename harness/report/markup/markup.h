/* Tables for a terminal, and as Markdown, LaTeX, CSV and HTML. */
#pragma once

#include "report/draw/figure.h"
#include "report/tables.h"

void terminal_print(FILE *out, const report_table *t);
void markdown_print(FILE *out, const report_table *t);

/* A tabular that needs no package, with the captions and notes below it. */
void latex_print(FILE *out, const report_table *t);

/* A tabular with the rules of booktabs, and the captions and notes as comments. */
void booktabs_print(FILE *out, const report_table *t);

/* Only the headings and the body. */
void csv_print(FILE *out, const report_table *t);

/* Rows and facts as the commands of paper/values.sty, so that a document can quote a number and
 * never retype it. For each folder there is "\assayfolder{LABEL}", then "\assayfact{NAME}{VALUE}"
 * for each fact, and "\assayrow{PROBLEM}{VARIANT}{ COLUMN=VALUE ... }" for each row. */
void latex_print_values(FILE *out, const report_data *all);

/* The folder of the overview's figures, within that of the others. */
#define OVERVIEW_FOLDER "overview"

/* One page: the overview, and then a section for each table, with the figures that name it.
 * `notice` may be NULL. */
void html_print(FILE *out, const report_table *tables, size_t count, const figure_list *overview,
                const figure_list *figures, const char *notice);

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

/* One line of a table's body, from its cell `first`, with the bold cells between `open` and
 * `close`. */
typedef struct {
    const char *before, *between, *after, *open, *close;
} line_markup;
void markup_put_line(FILE *out, const escape *escapes, const report_table *t, size_t first,
                     line_markup with);
