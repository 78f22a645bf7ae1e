/* Sturm counts in GMP's integers, for what is too close to call in doubles. */
#include "tridiag.h"

#include <float.h>
#include <gmp.h>
#include <math.h>

/* The bits after the point that it takes to write all of these exactly. */
static int fraction_bits(const double *values, int64_t count, int at_least)
{
    for (int64_t i = 0; i < count; i++) {
        const int needed = values[i] != 0 ? DBL_MANT_DIG - ilogb(values[i]) : 0;
        at_least = needed > at_least ? needed : at_least;
    }
    return at_least;
}

static void set_scaled(mpz_t integer, double value, int bits)
{
    int exponent = 0;
    mpz_set_d(integer, ldexp(frexp(value, &exponent), DBL_MANT_DIG));
    if (value != 0) {
        mpz_mul_2exp(integer, integer, (mp_bitcnt_t)(bits + exponent - DBL_MANT_DIG));
    }
}

/* How many eigenvalues of sign·T lie strictly below sign·value - distance. */
static int64_t count_exactly(ref_tridiag t, double sign, double value, double distance)
{
    const int bits = fraction_bits(
        t.d, t.n, fraction_bits(t.e, t.n, fraction_bits((const double[]){value, distance}, 2, 0)));
    mpz_t shift;
    mpz_t entry;
    mpz_t latest;
    mpz_t previous;
    mpz_inits(shift, entry, latest, previous, NULL);
    set_scaled(shift, sign * value, bits);
    set_scaled(entry, distance, bits);
    mpz_sub(shift, shift, entry);
    int64_t changes = 0;
    int last_sign = 1;
    for (int64_t i = 0; i < t.n; i++) {
        /* Where the matrix splits, the minors start afresh. */
        if (i == 0 || t.e[i - 1] == 0) {
            mpz_set_ui(latest, 1);
            last_sign = 1;
        }
        set_scaled(entry, i ? t.e[i - 1] : 0, bits);
        mpz_mul(entry, entry, entry);
        mpz_mul(previous, previous, entry);
        mpz_neg(previous, previous);
        set_scaled(entry, sign * t.d[i], bits);
        mpz_sub(entry, entry, shift);
        mpz_addmul(previous, entry, latest);
        mpz_swap(previous, latest);
        changes += mpz_sgn(latest) == -last_sign;
        last_sign = mpz_sgn(latest) ? mpz_sgn(latest) : last_sign;
    }
    mpz_clears(shift, entry, latest, previous, NULL);
    return changes;
}

bool ref_exactly_near(ref_tridiag t, int64_t index, double value, double distance)
{
    return count_exactly(t, 1, value, distance) <= index &&
           count_exactly(t, -1, value, distance) < t.n - index;
}

double ref_exact_seconds(ref_tridiag t)
{
    const double limb_products_a_second = 5e8;
    const double limbs = fraction_bits(t.d, t.n, fraction_bits(t.e, t.n, 2 * DBL_MANT_DIG)) / 64.0;
    return 3 * pow((double)t.n * limbs, 2) / limb_products_a_second;
}
