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
