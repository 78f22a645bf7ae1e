/* GF(256) as a vector space over GF(2), to cross-check FLINT's extension fields with
 * its nmod_mat. */
#include "algebra.h"

static ref_matrix as_bits(ref_matrix m)
{
    return (ref_matrix){REF_GF2, m.data, m.rows, 8 * m.cols, m.stride};
}

/* Row 8i + b is row i times x^b. */
static ref_matrix expand(ref_matrix m)
{
    const ref_matrix expanded = ref_zeros(m.field, 8 * m.rows, m.cols);
    for (int64_t row = 0; row < expanded.rows; row++) {
        for (int64_t col = 0; col < m.cols; col++) {
            ref_set(expanded, row, col,
                    ref_times(m.field, ref_get(m, row / 8, col), 1U << row % 8));
        }
    }
    return expanded;
}

void ref_expansion_multiply(ref_matrix c, ref_matrix a, ref_matrix b)
{
    const ref_matrix expanded = expand(b);
    ref_flint_multiply(as_bits(c), as_bits(a), as_bits(expanded));
    ref_free(expanded);
}

/* The reduced form of the expansion is the expansion of the reduced form. */
int64_t ref_expansion_reduce(ref_matrix m)
{
    ref_matrix expanded = expand(m);
    const int64_t rank = ref_flint_reduce(as_bits(expanded)) / 8;
    expanded.rows = m.rows;
    expanded.stride *= 8;
    ref_copy(m, 0, expanded);
    ref_free(expanded);
    return rank;
}
