/* What a user may choose about a figure or a table, and the names that follow from it. */
#pragma once

#include "report/data/dataset.h"
#include "report/data/quantity.h"
#include "report/data/unit.h"
#include "report/draw/figure.h"

typedef enum {
    FOR_REPORT, /* a heading; base units on logarithmic axes; every count of threads named */
    FOR_PANEL,  /* the same with no heading, and those counts in brackets */
    FOR_PAPER,  /* no heading; units and scales that suit the values; nothing said twice */
} audience;

typedef struct {
    const char *label; /* NULL for the usual one */
    axis_scale scale;
    axis_end from, to;
} axis_choice;

/* All zeros gives those of a report. */
typedef struct {
    audience audience;
    const quantity *y; /* NULL for the usual one */
    unit unit;         /* its size is 0 for the usual one */
    axis_choice x_axis, y_axis;
    page_format format;
    bool hides_ceilings;
    bool names_variants; /* so each is drawn that has a value */
    bool has_rival;      /* rows have one of the role RIVAL_CHOSEN */
    string_list splits;  /* the case keys that get a curve for each value */
    json_t *labels;      /* texts by name */
    json_t *styles;      /* the same, as style_parse reads them */
} choices;

/* The user's text for a name, or else `usual`. */
const char *label_or(const choices *chosen, const char *name, const char *usual);

/* Empty unless several folders are overlaid. */
const char *folder_label(const choices *chosen, const data_row *row);

/* The caller frees the rest. */

/* A column's name, for an axis or a heading. */
char *column_label(const choices *chosen, const dataset *data, const char *column);

/* A row's value in a column, alone or as "type=f32". */
char *value_label(const choices *chosen, const data_row *row, const char *column, bool with_key);

/* "time (ms)", or "speed-up over lapack" by the chosen rivals of these rows. */
char *quantity_label(const choices *chosen, const dataset *data, const quantity *q, row_list rows,
                     unit in);

/* A name with the row's threads, as the audience wants them. */
char *with_threads(const choices *chosen, const char *name, const data_row *row);

/* The columns that tell curves apart, other than `x`. */
string_list curve_keys(const choices *chosen, const dataset *data, const char *x);

/* The name of the curve with this row, among all those that these keys tell apart. */
char *curve_label(const choices *chosen, const string_list *keys, const row_list *curves,
                  const data_row *row);
