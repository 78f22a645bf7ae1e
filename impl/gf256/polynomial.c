#include "gf256/polynomial.h"

bool polynomial_is_irreducible(unsigned polynomial)
{
    /* If it has any factor, it has one of degree 1 to 4. */
    for (unsigned divisor = 2; divisor < 32; divisor++) {
        const int degree = 31 - __builtin_clz(divisor);
        unsigned rest = polynomial;
        for (int power = 8; power >= degree; power--) {
            rest ^= rest >> power & 1 ? divisor << (power - degree) : 0;
        }
        if (rest == 0) {
            return false;
        }
    }
    return true;
}

/* GF2P8AFFINEQB takes bit i of its result from byte 7 - i of the matrix. */
static uint64_t affine_matrix(const field *f, unsigned factor)
{
    uint64_t bits = 0;
    for (int j = 0; j < 8; j++) {
        const uint64_t image = field_times(f, factor, 1U << j);
        for (int i = 0; i < 8; i++) {
            bits |= (image >> i & 1) << (8 * (7 - i) + j);
        }
    }
    return bits;
}

/* The 24 products.
 *
 * GF(256) contains GF(4) = {0, 1, w, w + 1}, written 0 to 3 here, and each element is a cubic in x
 * over it. A product of two cubics is fixed by its values at the four points and at infinity, and
 * its remainder modulo y² + y + w. Karatsuba's method gets that remainder from three products, for
 * eight over GF(4) in all, and gets each of those from three over GF(2).
 */
static const uint8_t EVALUATIONS[PLANE_PRODUCTS / 3][4] = {
    {1, 0, 0, 0}, {1, 1, 1, 1}, {1, 2, 3, 1}, {1, 3, 2, 1}, {0, 0, 0, 1}, /* the five points */
    {1, 0, 2, 2}, {0, 1, 1, 3}, {1, 1, 3, 1}, /* the remainder's coefficients, and their sum */
};

static const uint8_t GF4_PRODUCTS[4][4] = {{0, 0, 0, 0}, {0, 1, 2, 3}, {0, 2, 3, 1}, {0, 3, 1, 2}};

/* The coefficients of an element's cubic, two bits each. */
static unsigned as_cubic(const field *f, unsigned element)
{
    unsigned w = 2;
    while (field_times(f, w, w) != (w ^ 1)) {
        w++;
    }
    const unsigned gf4[4] = {0, 1, w, w ^ 1};
    for (unsigned cubic = 0;; cubic++) {
        unsigned value = 0;
        for (int power = 0; power < 4; power++) {
            value ^= field_times(f, gf4[cubic >> 2 * power & 3], 1U << power);
        }
        if (value == element) {
            return cubic;
        }
    }
}

/* The value of every form on an element, one a bit. */
static uint32_t evaluate_forms(const field *f, unsigned element)
{
    const unsigned cubic = as_cubic(f, element);
    uint32_t values = 0;
    for (int i = 0; i < PLANE_PRODUCTS / 3; i++) {
        unsigned value = 0;
        for (int power = 0; power < 4; power++) {
            value ^= GF4_PRODUCTS[EVALUATIONS[i][power]][cubic >> 2 * power & 3];
        }
        values |= (value | ((value ^ value >> 1) & 1) << 2) << 3 * i;
    }
    return values;
}

/* The weights are whatever makes the bilinear algorithm right on every pair of powers of x. An
 * equation has a bit for each product that is 1 on such a pair, and the true product above those
 * bits. */
static void make_bilinear_algorithm(field *f)
{
    uint32_t values[8];
    for (int bit = 0; bit < 8; bit++) {
        values[bit] = evaluate_forms(f, 1U << bit);
        for (int i = 0; i < PLANE_PRODUCTS; i++) {
            f->bilinear.forms[i] |= (uint8_t)((values[bit] >> i & 1) << bit);
        }
    }
    uint32_t equations[64];
    for (int pair = 0; pair < 64; pair++) {
        const uint32_t truth = field_times(f, 1U << pair / 8, 1U << pair % 8);
        equations[pair] = (values[pair / 8] & values[pair % 8]) | truth << PLANE_PRODUCTS;
    }
    for (int i = 0; i < PLANE_PRODUCTS; i++) {
        int source = i;
        while (!(equations[source] >> i & 1)) {
            source++;
        }
        const uint32_t pivot = equations[source];
        equations[source] = equations[i];
        for (int other = 0; other < 64; other++) {
            equations[other] ^= equations[other] >> i & 1 ? pivot : 0;
        }
        equations[i] = pivot;
    }
    for (int i = 0; i < PLANE_PRODUCTS; i++) {
        f->bilinear.weights[i] = (uint8_t)(equations[i] >> PLANE_PRODUCTS);
    }
}

void polynomial_make_field(field *f, unsigned polynomial)
{
    *f = (field){.bits = 8, .summary.reduction = polynomial & 0xFF};
    for (unsigned a = 0; a < 256; a++) {
        for (unsigned nibble = 0; nibble < 16; nibble++) {
            const uint64_t both = bytes_times(nibble | nibble << 12, a, f->summary.reduction);
            f->nibbles[a][0][nibble] = (uint8_t)both;
            f->nibbles[a][1][nibble] = (uint8_t)(both >> 8);
        }
        f->affine[a] = affine_matrix(f, a);
        unsigned inverse = a != 0;
        while (a != 0 && field_times(f, a, inverse) != 1) {
            inverse++;
        }
        f->summary.inverses[a / 4] |= inverse << 8 * (a % 4);
    }
    for (int power = 0; power < 8; power++) {
        f->summary.top_bits[power] = f->affine[1 << power] & 0xFF;
    }
    make_bilinear_algorithm(f);
}
