/* What the files of the problem `det` share with each other and with its peers. */
#pragma once

#include <assay/plugin.h>

/* The arrays of a case. The matrices lie one under another, and values and signs have a row for
 * each. */
enum {
    DET_MATRICES,
    DET_VALUES,   /* the determinant, or the logarithm of its magnitude */
    DET_SIGNS,    /* only beside logarithms */
    DET_INVERSES, /* laid out as the matrices are, but never padded */
};

/* The values of the axis `output`. */
enum { OUTPUT_VALUE, OUTPUT_LOG, OUTPUT_INVERSE };

extern const assay_family det_families[];
extern const assay_files det_files;
extern const assay_variant det_variants[];

static inline void *det_matrix(const assay_array *matrices, int64_t index)
{
    return (char *)matrices->data + index * matrices->cols * matrices->stride;
}

/* In entries. */
static inline int64_t det_row_stride(const assay_array *matrices)
{
    return matrices->stride / (matrices->bits / 8);
}

/* Why a library that factors the input as it stands is not run on this case, or NULL.
 * det_beyond_peers would skip its wrong answers too, but only after slow exact arithmetic. */
static inline const char *det_beyond_plain_getrf(const assay_case *test_case)
{
    static const char *const families[] = {"badly-scaled",  "scaled-rows", "subnormal",
                                           "near-overflow", "not-finite",  "scaled-sparse",
                                           "graded"};
    for (size_t i = 0; test_case->family && i < sizeof families / sizeof *families; i++) {
        if (strcmp(test_case->family->name, families[i]) == 0) {
            return "getrf neither scales its input nor looks for NaN";
        }
    }
    return NULL;
}

const char *det_generate(const assay_case *test_case, const assay_array *arrays, void **state);
void det_check(const assay_case *test_case, const assay_array *before, const assay_array *after,
               void **state, assay_verdict *verdict);
const char *det_beyond_peers(const assay_case *test_case, const assay_array *before,
                             const assay_array *after);
