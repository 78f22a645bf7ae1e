/* Stored rows as a report sees them, and lists of them. */
#pragma once

#include "results/stored.h"

typedef struct {
    stored_folder stored;
    char *prefix;   /* "LABEL: " */
    char *label;    /* empty, like the prefix, unless several folders are overlaid */
    char *hardware; /* the prefix, then the GPUs and CPUs in the manifest */
} report_folder;

typedef enum { RIVAL_BASELINE, RIVAL_PEER, RIVAL_REFERENCE, RIVAL_ROLES } rival_role;

typedef struct data_row {
    const stored_row *stored;
    const report_folder *folder;
    const char **keys; /* a value for each of its dataset's case keys */
    const char *variant;
    const char *threads; /* empty on a GPU */
    double size;         /* NaN if it is not given, like the two below */
    double median_s;
    double share; /* of the roofline */
    /* The fastest fair row of each role on the same case and in the same folder, or NULL. Only the
     * timed rows of tuned variants and plug-ins have rivals. */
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
size_t groups_count(const row_list *groups);
void groups_free(row_list **groups);

const char *row_text(const data_row *row, const char *column);
bool row_is(const data_row *row, const char *column, const char *text);
