/* Choosing rows by COLUMN=VALUES. */
#pragma once

#include "report/data/dataset.h"

/* A value is a text, a number, a range such as 256:4096, a pattern such as cuda*, or the name of an
 * axis that the column must equal. After a minus sign it excludes. */
typedef struct {
    char *column;
    string_list wanted, excluded;
} filter;

typedef struct {
    const dataset *data;
    filter *items;
    size_t count;
    bool is_strict; /* a row fails a filter on threads or parameters that it does not have */
} filter_list;

/* Refuses a name that is neither a column of the rows nor one of their parameters. */
bool require_column(const dataset *data, const char *column, failure *why);

bool filters_add(filter_list *list, const char *column, const char *values, failure *why);

/* The same from "COLUMN=VALUES". */
bool filters_add_setting(filter_list *list, const char *word, failure *why);

/* NULL if there is none. */
const filter *filters_find(const filter_list *list, const char *column);

/* `except` may name a column whose filters do not count. */
bool filters_pass(const filter_list *list, const data_row *row, const char *except);

/* The rows that pass, in the order in which the filters name their values, the variant's first. */
row_list filters_select(const filter_list *list, row_list rows);

/* Whether it can let several values through, as "f32,f64" and "*" can, but "f32" and "n" cannot. */
bool filter_is_open(const filter *f);

/* The first value that the filter wants and none of the rows has, or NULL. */
const char *filter_unmet(const filter_list *list, const filter *f, row_list rows);

void filters_free(filter_list *list);
