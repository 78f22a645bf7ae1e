/* A finite float is an integer times a power of two, so each row scales to integers exactly. */
#include "allocate.h"
#include "det.h"

#include <flint/fmpz.h>
#include <flint/fmpz_mat.h>
#include <flint/nmod_mat.h>
#include <float.h>
#include <math.h>
#include <string.h>

bool ref_all_finite(const void *matrix, int bits, int64_t n, int64_t stride)
{
    bool finite = true;
    for (int64_t i = 0; i < n; i++) {
        for (int64_t j = 0; j < n; j++) {
            finite &= isfinite(ref_real(matrix, bits, i * stride + j)) != 0;
        }
    }
    return finite;
}

/* x is the result, which is odd or 0, times 2^exponent. */
static int64_t odd_part(double x, int *exponent)
{
    const int64_t whole = (int64_t)ldexp(frexp(x, exponent), DBL_MANT_DIG);
    const int zeros = whole ? __builtin_ctzll((uint64_t)whole) : 0;
    *exponent += zeros - DBL_MANT_DIG;
    return whole / (INT64_C(1) << zeros);
}

/* Returns the sum of the rows' exponents. */
static int64_t import(fmpz_mat_t integers, const void *matrix, int bits, int64_t n, int64_t stride)
{
    fmpz_mat_init(integers, n, n);
    int64_t taken = 0;
    for (int64_t i = 0; i < n; i++) {
        int least = DBL_MAX_EXP;
        int exponent = 0;
        for (int64_t j = 0; j < n; j++) {
            if (odd_part(ref_real(matrix, bits, i * stride + j), &exponent) && exponent < least) {
                least = exponent;
            }
        }
        for (int64_t j = 0; j < n; j++) {
            fmpz *entry = fmpz_mat_entry(integers, i, j);
            fmpz_set_si(entry, odd_part(ref_real(matrix, bits, i * stride + j), &exponent));
            fmpz_mul_2exp(entry, entry, fmpz_is_zero(entry) ? 0 : (ulong)(exponent - least));
        }
        taken += least;
    }
    return taken;
}

/* The determinant is `whole` times 2 to the result. */
static int64_t exact(fmpz_t whole, const void *matrix, int bits, int64_t n, int64_t stride)
{
    fmpz_mat_t integers;
    const int64_t taken = import(integers, matrix, bits, n, stride);
    fmpz_mat_det(whole, integers);
    fmpz_mat_clear(integers);
    return fmpz_is_zero(whole) ? 0 : taken;
}

ref_det ref_det_exact(const void *matrix, int bits, int64_t n, int64_t stride)
{
    fmpz_t whole;
    fmpz_init(whole);
    const int64_t taken = exact(whole, matrix, bits, n, stride);
    slong exponent = 0;
    const double value = fmpz_get_d_2exp(&exponent, whole);
    fmpz_clear(whole);
    return (ref_det){value, .exponent = (int)(taken + exponent)};
}

/* One prime is nearly always enough to show that a matrix is not. */
bool ref_is_singular(const void *matrix, int bits, int64_t n, int64_t stride)
{
    fmpz_mat_t integers;
    nmod_mat_t residues;
    import(integers, matrix, bits, n, stride);
    nmod_mat_init(residues, n, n, (UWORD(1) << 61) - 1);
    fmpz_mat_get_nmod_mat(residues, integers);
    const bool singular = nmod_mat_rank(residues) < n && fmpz_mat_rank(integers) < n;
    nmod_mat_clear(residues);
    fmpz_mat_clear(integers);
    return singular;
}

/* About n primes, each with an elimination. */
double ref_det_exact_seconds(int64_t n)
{
    return 1e-6 * pow((double)n, 2) + 5e-10 * pow((double)n, 4);
}

/* Writes whole / 10^places. */
static char *decimal_text(const fmpz_t whole, int64_t places)
{
    char *text = ref_allocate((int64_t)fmpz_sizeinbase(whole, 10) + places + 4, 1);
    char *digits = fmpz_get_str(text, 10, whole) + (fmpz_sgn(whole) < 0);
    if (places == 0) {
        return text;
    }
    const int64_t length = (int64_t)strlen(digits);
    const int64_t zeros = length > places ? 0 : places + 1 - length;
    memmove(digits + zeros, digits, (size_t)length);
    memset(digits, '0', (size_t)zeros);
    char *point = digits + zeros + length - places;
    memmove(point + 1, point, (size_t)places);
    *point = '.';
    return text;
}

char *ref_det_exact_text(const void *matrix, int bits, int64_t n, int64_t stride)
{
    if (!ref_all_finite(matrix, bits, n, stride)) {
        return NULL;
    }
    fmpz_t whole;
    fmpz_t fives;
    fmpz_init(whole);
    fmpz_init_set_ui(fives, 5);
    int64_t exponent = exact(whole, matrix, bits, n, stride);
    const ulong twos = fmpz_val2(whole);
    fmpz_tdiv_q_2exp(whole, whole, twos);
    exponent += (int64_t)twos;
    /* 2⁻ᵏ is 5ᵏ / 10ᵏ. */
    const int64_t places = exponent < 0 ? -exponent : 0;
    fmpz_pow_ui(fives, fives, (ulong)places);
    fmpz_mul(whole, whole, fives);
    fmpz_mul_2exp(whole, whole, (ulong)(exponent + places));
    char *text = decimal_text(whole, places);
    fmpz_clear(fives);
    fmpz_clear(whole);
    return text;
}
