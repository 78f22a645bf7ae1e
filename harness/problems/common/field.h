/* What the problems over GF(2) and GF(256) share. A case is over GF(256) if it has a polynomial. */
#pragma once

#include "problems/common/axes.h"
#include "reference/algebra.h"

#include <assay/gf2.h>
#include <assay/gf256.h>
#include <assay/plugin.h>

#define PAD_AXIS SIZE_AXIS("pad", "spare words (GF(2)) or bytes (GF(256)) after each row", "0")
#define POLY_AXIS                                                                                  \
    {                                                                                              \
        sizeof(assay_axis), "poly", "an irreducible polynomial of degree 8", ASSAY_AXIS_HEX,       \
            "0x11D", 0x100, 0x1FF                                                                  \
    }

/* FLINT is the judge of a case that should take it no longer than this. */
#define FLINT_BUDGET_SECONDS 0.25

ref_field field_of(const assay_case *test_case);

/* Moving an entry in or out costs about as much as this many multiply-adds. */
static inline double field_entry_cost(ref_field field)
{
    return field.bits == 1 ? 128 : 16;
}

/* Completes a layout that has its arrays and work, with its ceiling, bytes and effort. Returns
 * NULL, or why the case has no field. */
const char *field_describe(const assay_case *test_case, assay_layout *layout);

/* A matrix with the case's entries and padding. */
assay_array field_array(const assay_case *test_case, const char *name, assay_use use, int64_t rows,
                        int64_t cols);

/* Views of an array. The last two are of its first rows, which make the first matrix of a batch. */
ref_matrix field_matrix(const assay_case *test_case, const assay_array *array);
assay_gf2_matrix gf2_view(const assay_array *array, int64_t rows);
assay_gf256_matrix gf256_view(const assay_array *array, int64_t rows);

/* Fills whole bytes, so the bits past a row's last entry are random too. */
void field_fill_random(ref_matrix m, uint64_t key);

/* The same, with each row `repeats` times running. */
void field_fill_repeated(ref_matrix m, uint64_t key, int64_t repeats);

unsigned field_random_nonzero(ref_field field, uint64_t key, int64_t index);

/* A probe for Freivalds' test of a product with `cols` columns, to be released with free(). */
uint64_t *field_probe(int64_t cols, uint64_t key);

/* Freivalds' test from start to finish. */
ref_difference field_certify(ref_product truth, ref_matrix found, uint64_t key);

/* Records an exact check of the array with this name. */
void field_verdict(assay_verdict *verdict, const char *check, const char *name,
                   ref_difference difference);
