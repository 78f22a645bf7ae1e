/* A slice is a set of rows that differ only in size, variant, threads and folder: one figure.
 *
 * The size is the first axis, or another that the figure is drawn against. In a slice each other
 * key is fixed or, if it is a later axis, may follow the size. A row can lie in two: n=256, m=256
 * is a point of both the square curve and the curve for m=256.
 */
#pragma once

#include "report/dataset.h"

typedef struct {
    const data_row *example; /* its axes that equal the size follow the size */
    row_list rows;
    row_list own; /* those that lie in no earlier slice */
} slice;

typedef struct {
    const dataset *data;
    size_t x_axis;       /* the axis that is the size */
    bool mixes_families; /* for figures with a panel for each */
    slice *items;        /* in the order of their examples */
    size_t count;
} slice_set;

slice_set slices_find(const dataset *data, row_list rows, size_t x_axis, bool mixes_families);
void slices_free(slice_set *all);

/* Drops a slice. Those after it move down. */
void slices_remove(slice_set *all, size_t index);

/* Whether a key is a later axis with the same value as the size, as m is in a square case. */
bool follows_size(const slice_set *all, const data_row *row, size_t key);
size_t count_following(const slice_set *all, const data_row *row);

/* Where a row lies along the x axis, or 0 if a logarithmic axis has no place for it. */
double x_value(const slice_set *all, const data_row *row);

/* Whether a key other than the size differs between slices. */
bool slices_differ_in(const slice_set *all, size_t key);

/* A slice's settings as "m=n, op=mul": those that set it apart, or those that all slices share.
 * The caller frees the result. */
typedef enum { SETTINGS_DISTINCT, SETTINGS_SHARED } settings_kind;
char *slice_settings(const slice_set *all, const slice *one, settings_kind kind);

/* Whether the cases are many and lie on no curves, as those drawn at random do. */
bool is_survey(const dataset *data);
