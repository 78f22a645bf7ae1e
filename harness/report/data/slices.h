/* A slice is a set of rows that differ only in x, variant, threads and folder: one figure.
 *
 * x is the size, which is the first axis, or another column that the figure is drawn against. In a
 * slice each other key is fixed or, if it is a later axis than x, may follow x. A row can lie in
 * two: n=256, m=256 is a point of both the square curve and the curve for m=256. A key can also be
 * left free, as the seed is when seeds are pooled.
 */
#pragma once

#include "report/data/dataset.h"

typedef struct {
    const data_row *example; /* its axes that equal x follow x */
    size_t position;         /* of the example, among the rows that were divided */
    row_list rows;
    row_list own; /* those that lie in no earlier slice */
} slice;

typedef struct {
    const dataset *data;
    const char *x;
    size_t x_key;  /* x's place among the case keys, or their count */
    bool *is_free; /* for each case key; x is free */
    bool *differs; /* for each case key: whether it sets some slices apart */
    slice *items;  /* in the order of their examples */
    size_t count;
} slice_set;

/* `free_keys` ends with NULL, or is NULL. */
slice_set slices_find(const dataset *data, row_list rows, const char *x, char *const *free_keys);

/* Of all rows, with no key free. */
slice_set slices_by_size(const dataset *data);

void slices_free(slice_set *all);

/* Drops the slices whose flag is false. */
void slices_keep(slice_set *all, const bool *kept);

/* Keeps only the slice with the most values of x. Of equals it takes the one with the fewest axes
 * that follow x, and then the first. */
void slices_keep_longest(slice_set *all);

/* A row's number in a column, scaled as the problem wants it drawn. NaN if that is no number. */
double x_value(const dataset *data, const char *x, const data_row *row);

/* A slice's settings as "m=n, op=mul": those that set it apart, or those that all slices share.
 * The caller frees the result. */
typedef enum { SETTINGS_DISTINCT, SETTINGS_SHARED } settings_kind;
char *slice_settings(const slice_set *all, const slice *one, settings_kind kind);

/* Whether slices by size are many and hold no curves, as those of cases drawn at random do. */
bool is_survey(const slice_set *all);
