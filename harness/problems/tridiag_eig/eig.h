/* tridiag-eig. */
#pragma once

#include <assay/plugin.h>

/* The arrays of a case, each with a row for each matrix. The two inputs have the same stride. */
enum {
    EIG_DIAGONAL,     /* n reals */
    EIG_OFF_DIAGONAL, /* n - 1 reals */
    EIG_VALUES,       /* the eigenvalues from index `first` on, or in the interval */
    EIG_STATUSES,     /* an assay_status */
    EIG_VECTORS,      /* with `vectors=all` a row for each vector; with `first`, like the values */
    EIG_COUNTS, /* one for each shift; or an interval's first index, and how many values it has */
    EIG_SHIFTS, /* with `select=count`, one row of doubles for the whole batch */
};

/* The values of the axis `select`. */
enum { EIG_BY_INDEX, EIG_BETWEEN, EIG_COUNT };

/* The values of the axis `vectors`. */
enum { VECTORS_NONE, VECTORS_ALL, VECTORS_FIRST };

/* Rows times eigenvalues a second, for dstebz. */
#define STEBZ_RATE 2e6

extern const assay_family eig_families[];
extern const assay_files eig_files;
extern const assay_variant eig_variants[];

static inline void *eig_row(const assay_array *array, int64_t index)
{
    return (char *)array->data + index * array->stride;
}

void eig_fill_shifts(const assay_case *test_case, const assay_array *arrays);
const char *eig_generate(const assay_case *test_case, const assay_array *arrays, void **state);
void eig_check(const assay_case *test_case, const assay_array *before, const assay_array *after,
               void **state, assay_verdict *verdict);
const char *eig_beyond_peers(const assay_case *test_case, const assay_array *before,
                             const assay_array *after);

/* The part of the check that judges EIG_COUNTS. Returns false, with a note, if one is wrong. */
bool eig_check_counts(const assay_case *test_case, const assay_array *before,
                      const assay_array *after, char *note);

/* Whether `count` eigenvalues of one matrix, from index `first`, can be all those above ends[0] and
 * at most ends[1]. One within the check's bound of an end may be counted on either side. */
bool eig_check_range(const void *diagonal, const void *off_diagonal, assay_type type, int64_t n,
                     const double ends[2], int64_t first, int64_t count);
