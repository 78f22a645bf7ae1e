/* A report's tables, as plain strings that are ready for any markup. */
#pragma once

#include "report/data/dataset.h"

typedef struct {
    char *name;           /* of its files, without an extension */
    char *title;          /* may be NULL */
    string_list captions; /* such as the settings that all cases share, and the hardware */
    string_list headings;
    string_list subheadings; /* under each heading: "16 threads", a unit, or empty */
    string_list body;        /* line after line, a cell a heading */
    string_list notes;       /* such as why rows did not pass */
    size_t text_columns;     /* these come first, and keep to the left */
    bool *is_bold;           /* for each cell of the body; may be NULL */
    bool has_footer;         /* the body's last line sums up the others */
} report_table;

/* A problem's median times: a line a case and folder, and a column a variant and thread count. The
 * dataset must have rows. */
report_table times_table(const dataset *data);

/* All problems at a glance: the variant "cuda" or "cpu" beside its rivals. It may have no cells. */
report_table summary_table(const report_data *all, const char *variant);

/* The median and the worst share of the roofline, for each problem, folder, seed and variant. */
report_table shares_table(const report_data *all);

/* What the manifests say of the machine and the build, with a column for each folder. */
report_table facts_table(const report_data *all);

/* The same for one folder: an object with members such as "gpu.name" and "ceilings.cuda.memory",
 * for the caller to release. Where the runs differ, a text has each value, with " and " between. */
json_t *facts_of(const report_folder *folder);

/* `threads` is a row's count, or empty. */
void add_heading(report_table *to, const char *name, const char *threads);

void report_table_free(report_table *t);

/* The places after the point that give a value this many significant digits, or 0. */
int count_decimals(double value, int digits);

/* The caller frees these. */

/* "m4ri, 1 thread", or the text alone if the count is empty or the `usual` one. */
char *format_with_threads(const char *text, const char *threads, const char *usual);

/* "tiled", or "tiled, tile=32" if the row is one of several configurations. */
char *format_variant(const data_row *row);

/* Three significant digits, or whole seconds beyond that. */
char *format_time(double seconds);

/* A row's median, with DOUBT_MARK after it if that is doubtful. */
char *format_row_time(const data_row *row);
#define DOUBT_MARK "?"

/* "17×", to two significant digits, with DOUBT_MARK after it if either time is doubtful. */
char *format_speedup(const data_row *row, const data_row *rival);

/* A percentage, or "-" unless the fraction is above 0. */
char *format_share(double fraction);
