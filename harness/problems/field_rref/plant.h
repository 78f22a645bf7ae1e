/* Matrices whose reduced form is known because it was chosen first.
 *
 * A random square matrix reduces to nearly the identity, which proves almost nothing. So we choose
 * a reduced form R with scattered free columns, and set A = C·R for a C of full column rank. The
 * pivot columns of A are then C itself, and only the free ones need a product.
 */
#pragma once

#include "problems/common/field.h"

typedef enum {
    NEARLY_FULL_RANK, /* as high as leaves a random C safe */
    FULL_RANK,
    HALF_RANK,
    EIGHTH_RANK,
} rank_rule;

typedef enum { C_RANDOM, C_PRODUCT_OF_TRIANGLES, C_SPARSE, C_STAIRS, C_REPEATED_ROWS } c_kind;

typedef struct {
    rank_rule rank;
    int64_t shortfall; /* taken off that rank */
    c_kind kind;
    bool zero_free_columns;
} planting;

typedef struct {
    ref_matrix reduced; /* the caller's to free */
    int64_t rank;
    bool certain; /* false if the matrix is so small that a random C may fall short */
} planted;

/* Fills in `a`, which starts as zeros. False if a product was wrong. */
bool plant(planted *out, ref_matrix a, planting how, uint64_t key);
