/* A slice is a set of rows that differ only in size, variant, threads and folder: one figure.
 *
 * The size is the first axis, or another that the figure is drawn against. In a slice each other
 * key is fixed or, if it is a later axis, may follow the size. A row can lie in two: n=256, m=256
 * is a point of both the square curve and the curve for m=256.
 */
#pragma once

#include "report/dataset.h"

typedef struct {
    const dataset *data;
    size_t *models; /* a row a slice, in file order; its axes that equal the size follow the size */
    size_t count;
    size_t along;        /* the axis that is the size */
    bool mixes_families; /* for figures with a panel for each */
} slices;

slices slices_find(const dataset *data, size_t along, bool mixes_families);

void slices_free(slices *all);

bool slice_holds(const slices *all, size_t slice, const dataset_row *row);

/* The first slice that holds a row, or the number of slices if none does. */
size_t slices_first_with(const slices *all, const dataset_row *row);

/* Whether a key other than the size differs between slices. */
bool slices_differ_in(const slices *all, size_t key);

/* A slice's settings as "m=n, op=mul": those that set it apart, or those that all slices share.
 * The caller frees the result. */
typedef enum { SETTINGS_DISTINCT, SETTINGS_SHARED } settings_kind;
char *slice_settings(const slices *all, size_t slice, settings_kind kind);
