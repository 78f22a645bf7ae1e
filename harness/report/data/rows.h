/* Stored rows as a report sees them, and lists of them. */
#pragma once

#include "results/stored.h"

typedef struct {
    stored_folder stored;
    char *prefix;   /* "LABEL: " */
    char *label;    /* empty, like the prefix, unless several folders are overlaid */
    char *hardware; /* the prefix, then the GPUs and CPUs in the manifest */
} report_folder;

typedef enum {
    RIVAL_BASELINE,
    RIVAL_PEER,
    RIVAL_REFERENCE,
    RIVAL_CHOSEN, /* by the user, as what ratios are over */
    RIVAL_ROLES
} rival_role;

/* Besides its file's columns, a row has one for each parameter, as "param.tile", and this one. */
#define CONFIGURATION "its configuration"
#define PARAMETER_PREFIX "param."

typedef struct data_row {
    const stored_row *stored;
    const report_folder *folder;
    const char **keys; /* a value for each of its dataset's case keys */
    const char *variant;
    const char *threads; /* empty on a GPU */
    json_t *parameters;  /* their values by name; NULL without any */
    char *configuration; /* what sets it apart from its variant's others; may be NULL */
    double size;         /* NaN if it is not given, like the two below */
    double median_s;
    double share; /* of the roofline */
    /* The fastest fair row of each role on the same case and in the same folder, or NULL. Only the
     * timed rows of tuned variants and plug-ins have rivals, unless one is chosen. */
    const struct data_row *rivals[RIVAL_ROLES];
} data_row;

typedef struct {
    const data_row **items; /* NULL follows the last */
    size_t count;
} row_list;

// NOLINTBEGIN(bugprone-macro-parentheses): these declare the names that they are given
#define FOR_EACH_ROW(row, list)                                                                    \
    for (const data_row *const *row##_at = (list).items, *row; row##_at && (row = *row##_at);      \
         row##_at++)

/* Walks the result of rows_group. */
#define FOR_EACH_GROUP(group, groups) for (row_list *group = (groups); group->count; group++)
// NOLINTEND(bugprone-macro-parentheses)

void rows_add(row_list *list, const data_row *row);

/* Divides rows by their values in some columns, whose names end with NULL, and if asked by their
 * folders. The groups and their rows keep the list's order, and an empty group follows the last. */
row_list *rows_group(row_list rows, bool by_folder, char *const *columns);
row_list *rows_by(row_list rows, const char *column);
row_list *rows_by_variant(row_list rows); /* and folder */
size_t groups_count(const row_list *groups);
void groups_free(row_list **groups);

size_t rows_count_values(row_list rows, const char *column);

/* What rows_group tells them apart by, for the caller to free. */
char *row_key(const data_row *row, bool by_folder, char *const *columns);

/* The fastest that has a time, or NULL. */
const data_row *rows_fastest(row_list rows);

void rows_free(row_list *list);

/* The name in "param.NAME", or NULL for another column. */
const char *parameter_name(const char *column);

/* "tile" for "param.tile", and any other column's own name. */
const char *column_short_name(const char *column);

const char *row_text(const data_row *row, const char *column);
bool row_is(const data_row *row, const char *column, const char *text);

/* 0 on a GPU. */
double row_thread_count(const data_row *row);

/* The manifest's entry for a ceiling, as machine_ceiling chose it when the row was written: the
 * best on the row's threads or fewer. NULL if there is none. */
const json_t *row_ceiling(const data_row *row, const char *name);

/* 0 for NULL. */
static inline double ceiling_rate(const json_t *entry)
{
    return json_number_value(json_object_get(entry, "rate"));
}

/* Whether it is the winner of a tuning, timed afresh. Its parameters differ from case to case. */
static inline bool row_is_winner(const data_row *row)
{
    return row->stored->tuning == TUNING_WINNER;
}
