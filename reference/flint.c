/* fq_zech would be faster than fq_nmod, but is silently wrong unless the polynomial
 * is primitive. */
#include "algebra.h"

#include <flint/fq_nmod.h>
#include <flint/fq_nmod_mat.h>
#include <flint/nmod_mat.h>
#include <flint/nmod_poly.h>

const char *ref_flint_version(void)
{
    return flint_version;
}

static void binary_import(nmod_mat_t to, ref_matrix m)
{
    nmod_mat_init(to, m.rows, m.cols, 2);
    for (int64_t row = 0; row < m.rows; row++) {
        for (int64_t col = 0; col < m.cols; col++) {
            nmod_mat_entry(to, row, col) = ref_get(m, row, col);
        }
    }
}

static void binary_export(ref_matrix m, nmod_mat_t from)
{
    for (int64_t row = 0; row < m.rows; row++) {
        for (int64_t col = 0; col < m.cols; col++) {
            ref_set(m, row, col, (unsigned)nmod_mat_entry(from, row, col));
        }
    }
    nmod_mat_clear(from);
}

static void set_bits(nmod_poly_t polynomial, unsigned bits)
{
    for (slong power = 8; power >= 0; power--) {
        if (bits >> power & 1) {
            nmod_poly_set_coeff_ui(polynomial, power, 1);
        }
    }
}

static void extension_begin(fq_nmod_ctx_t context, ref_field field)
{
    nmod_poly_t modulus;
    nmod_poly_init(modulus, 2);
    set_bits(modulus, field.polynomial);
    fq_nmod_ctx_init_modulus(context, modulus, "x");
    nmod_poly_clear(modulus);
}

static void extension_import(fq_nmod_mat_t to, ref_matrix m, const fq_nmod_ctx_t context)
{
    fq_nmod_mat_init(to, m.rows, m.cols, context);
    for (int64_t row = 0; row < m.rows; row++) {
        for (int64_t col = 0; col < m.cols; col++) {
            set_bits(fq_nmod_mat_entry(to, row, col), ref_get(m, row, col));
        }
    }
}

static void extension_export(ref_matrix m, fq_nmod_mat_t from, const fq_nmod_ctx_t context)
{
    for (int64_t row = 0; row < m.rows; row++) {
        for (int64_t col = 0; col < m.cols; col++) {
            ulong bits = 0;
            for (slong power = 0; power < 8; power++) {
                bits |= nmod_poly_get_coeff_ui(fq_nmod_mat_entry(from, row, col), power) << power;
            }
            ref_set(m, row, col, (unsigned)bits);
        }
    }
    fq_nmod_mat_clear(from, context);
}

static void binary_multiply(ref_matrix c, ref_matrix a, ref_matrix b)
{
    nmod_mat_t left;
    nmod_mat_t right;
    nmod_mat_t product;
    binary_import(left, a);
    binary_import(right, b);
    nmod_mat_init(product, c.rows, c.cols, 2);
    nmod_mat_mul(product, left, right);
    binary_export(c, product);
    nmod_mat_clear(left);
    nmod_mat_clear(right);
}

static void extension_multiply(ref_matrix c, ref_matrix a, ref_matrix b)
{
    fq_nmod_ctx_t context;
    fq_nmod_mat_t left;
    fq_nmod_mat_t right;
    fq_nmod_mat_t product;
    extension_begin(context, c.field);
    extension_import(left, a, context);
    extension_import(right, b, context);
    fq_nmod_mat_init(product, c.rows, c.cols, context);
    fq_nmod_mat_mul(product, left, right, context);
    extension_export(c, product, context);
    fq_nmod_mat_clear(left, context);
    fq_nmod_mat_clear(right, context);
    fq_nmod_ctx_clear(context);
}

void ref_flint_multiply(ref_matrix c, ref_matrix a, ref_matrix b)
{
    if (c.rows == 0 || c.cols == 0 || a.cols == 0) {
        ref_clear(c);
    } else if (c.field.bits == 1) {
        binary_multiply(c, a, b);
    } else {
        extension_multiply(c, a, b);
    }
}

static int64_t binary_reduce(ref_matrix m)
{
    nmod_mat_t work;
    binary_import(work, m);
    const slong rank = nmod_mat_rref(work);
    binary_export(m, work);
    return rank;
}

static int64_t extension_reduce(ref_matrix m)
{
    fq_nmod_ctx_t context;
    fq_nmod_mat_t work;
    extension_begin(context, m.field);
    extension_import(work, m, context);
#if __FLINT_RELEASE >= 30100
    const slong rank = fq_nmod_mat_rref(work, work, context);
#else
    const slong rank = fq_nmod_mat_rref(work, context);
#endif
    extension_export(m, work, context);
    fq_nmod_ctx_clear(context);
    return rank;
}

int64_t ref_flint_reduce(ref_matrix m)
{
    if (m.rows == 0 || m.cols == 0) {
        return 0;
    }
    return m.field.bits == 1 ? binary_reduce(m) : extension_reduce(m);
}
