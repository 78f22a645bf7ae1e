#include "problems/field_rref/closed_forms.h"

#include <stddef.h>

static void flip(ref_matrix m, int64_t row, int64_t col)
{
    ref_set(m, row, col, !ref_get(m, row, col));
}

static int64_t smaller_side(ref_matrix m)
{
    return m.rows < m.cols ? m.rows : m.cols;
}

void fill_reed_muller(ref_matrix m)
{
    if (m.cols == 0) {
        return;
    }
    const int variables = 63 - __builtin_clzll((uint64_t)m.cols);
    const int64_t points = INT64_C(1) << variables;
    int64_t row = 0;
    for (int degree = 0; degree <= variables; degree++) {
        for (int64_t monomial = 0; monomial < points && row < m.rows; monomial++) {
            if (__builtin_popcountll((uint64_t)monomial) != degree) {
                continue;
            }
            for (int64_t point = monomial; point < points; point = (point + 1) | monomial) {
                flip(m, row, point);
            }
            row++;
        }
    }
}

void fill_lights_out(ref_matrix m)
{
    int64_t side = 0;
    while ((side + 1) * (side + 1) <= smaller_side(m)) {
        side++;
    }
    for (int64_t light = 0; light < side * side; light++) {
        flip(m, light, light);
        if (light % side > 0) {
            flip(m, light, light - 1);
            flip(m, light - 1, light);
        }
        if (light >= side) {
            flip(m, light, light - side);
            flip(m, light - side, light);
        }
    }
}

void fill_bicycle(ref_matrix m)
{
    static const struct {
        int64_t block, x, y;
    } terms[] = {{0, 3, 0}, {0, 0, 1}, {0, 0, 2}, {1, 0, 3}, {1, 1, 0}, {1, 2, 0}};
    int64_t ys = 0;
    while (2 * (ys + 1) * (ys + 1) <= m.rows && 4 * (ys + 1) * (ys + 1) <= m.cols) {
        ys++;
    }
    const int64_t xs = 2 * ys;
    for (int64_t row = 0; row < xs * ys; row++) {
        for (size_t t = 0; t < sizeof terms / sizeof *terms; t++) {
            const int64_t x = (row / ys + terms[t].x) % xs;
            const int64_t y = (row % ys + terms[t].y) % ys;
            flip(m, row, (terms[t].block * xs + x) * ys + y);
        }
    }
}

/* Points are (x, y), then a direction for each slope, then the vertical one. Lines are y = ax + b,
 * then the verticals, then the line at infinity. */
void fill_projective_plane(ref_matrix m)
{
    static const unsigned polynomials[] = {0, 0x3, 0x7, 0xB, 0x13, 0x25, 0x43, 0x83, 0x11D};
    int s = 8;
    while (s > 0 && (1 << 2 * s) + (1 << s) + 1 > smaller_side(m)) {
        s--;
    }
    if (s == 0) {
        return;
    }
    const ref_field field = {s, polynomials[s]};
    const int64_t q = 1 << s;
    const int64_t last = q * q + q;
    for (unsigned a = 0; a < q; a++) {
        for (unsigned b = 0; b < q; b++) {
            for (unsigned x = 0; x < q; x++) {
                flip(m, a * q + b, x * q + (ref_times(field, a, x) ^ b));
            }
            flip(m, a * q + b, q * q + a);
            flip(m, q * q + a, a * q + b);
        }
        flip(m, q * q + a, last);
        flip(m, last, q * q + a);
    }
    flip(m, last, last);
}

void fill_cauchy(ref_matrix m)
{
    enum { HALF = 128 };
    unsigned inverses[HALF];
    for (unsigned i = 0; i < HALF; i++) {
        inverses[i] = ref_inverse(m.field, HALF + i);
    }
    for (unsigned i = 0; i < HALF && i < m.rows; i++) {
        for (unsigned j = 0; j < HALF && j < m.cols; j++) {
            ref_set(m, i, j, inverses[i ^ j]);
        }
    }
}
