#include "matrix.h"

#include "allocate.h"

#include <stdlib.h>
#include <string.h>

unsigned ref_times(ref_field field, unsigned a, unsigned b)
{
    unsigned product = 0;
    for (; b; b >>= 1) {
        product ^= b & 1 ? a : 0;
        a <<= 1;
        a ^= a >> field.bits ? field.polynomial : 0;
    }
    return product;
}

/* 0 if there is none. */
unsigned ref_inverse(ref_field field, unsigned a)
{
    for (unsigned b = 1; b < 1U << field.bits; b++) {
        if (ref_times(field, a, b) == 1) {
            return b;
        }
    }
    return 0;
}

bool ref_is_field(ref_field field)
{
    /* Otherwise the polynomial has a factor of at most half its degree, which has no inverse. */
    for (unsigned a = 1; a < 2U << field.bits / 2; a++) {
        if (!ref_inverse(field, a)) {
            return false;
        }
    }
    return true;
}

ref_matrix ref_zeros(ref_field field, int64_t rows, int64_t cols)
{
    const int64_t stride = (cols * field.bits + 63) / 64 * 8;
    return (ref_matrix){field, ref_allocate(rows, stride), rows, cols, stride};
}

ref_matrix ref_clone(ref_matrix m)
{
    const ref_matrix clone = ref_zeros(m.field, m.rows, m.cols);
    ref_copy(clone, 0, m);
    return clone;
}

ref_matrix ref_transposed(ref_matrix m)
{
    enum { BAND = 64 }; /* columns taken together, for the caches' sake */
    const ref_matrix t = ref_zeros(m.field, m.cols, m.rows);
#pragma omp parallel for if (m.rows * m.cols > REF_PARALLEL_MIN)
    for (int64_t first = 0; first < m.cols; first += BAND) {
        for (int64_t top = 0; top < m.rows; top += 8) {
            for (int64_t col = first; col < first + BAND && col < m.cols; col++) {
                for (int64_t row = top; row < top + 8 && row < m.rows; row++) {
                    ref_set(t, col, row, ref_get(m, row, col));
                }
            }
        }
    }
    return t;
}

void ref_free(ref_matrix m)
{
    free(m.data);
}

void ref_copy_entries(ref_matrix to, int64_t to_row, int64_t to_col, ref_matrix from,
                      int64_t from_row, int64_t from_col, int64_t count)
{
    const int bits = to.field.bits;
    for (; count > 0 && to_col * bits % 8 != 0; count--) {
        ref_set(to, to_row, to_col++, ref_get(from, from_row, from_col++));
    }
    const int64_t bytes = count * bits / 8;
    const int shift = (int)(from_col * bits % 8);
    uint8_t *target = ref_row(to, to_row) + to_col * bits / 8;
    const uint8_t *source = ref_row(from, from_row) + from_col * bits / 8;
    if (shift == 0) {
        memcpy(target, source, (size_t)bytes);
    } else {
        for (int64_t i = 0; i < bytes; i++) {
            target[i] = (uint8_t)(source[i] >> shift | source[i + 1] << (8 - shift));
        }
    }
    for (int64_t i = bits == 8 ? count : 8 * bytes; i < count; i++) {
        ref_set(to, to_row, to_col + i, ref_get(from, from_row, from_col + i));
    }
}

void ref_copy(ref_matrix to, int64_t to_col, ref_matrix from)
{
#pragma omp parallel for if (from.rows * from.stride > REF_PARALLEL_MIN)
    for (int64_t row = 0; row < from.rows; row++) {
        ref_copy_entries(to, row, to_col, from, row, 0, from.cols);
    }
}

void ref_add(ref_matrix to, ref_matrix from)
{
    const int64_t bytes = to.cols * to.field.bits / 8;
#pragma omp parallel for if (to.rows * bytes > REF_PARALLEL_MIN)
    for (int64_t row = 0; row < to.rows; row++) {
        for (int64_t i = 0; i < bytes; i++) {
            ref_row(to, row)[i] ^= ref_row(from, row)[i];
        }
        for (int64_t col = 8 * bytes / to.field.bits; col < to.cols; col++) {
            ref_set(to, row, col, ref_get(to, row, col) ^ ref_get(from, row, col));
        }
    }
}

void ref_clear(ref_matrix m)
{
    const int64_t bytes = m.cols * m.field.bits / 8;
#pragma omp parallel for if (m.rows * bytes > REF_PARALLEL_MIN)
    for (int64_t row = 0; row < m.rows; row++) {
        memset(ref_row(m, row), 0, (size_t)bytes);
        for (int64_t col = 8 * bytes / m.field.bits; col < m.cols; col++) {
            ref_set(m, row, col, 0);
        }
    }
}

int64_t ref_leading_column(ref_matrix m, int64_t row, int64_t start)
{
    while (start < m.cols && !ref_get(m, row, start)) {
        const bool zero_byte = m.field.bits == 1 && start % 8 == 0 && !ref_row(m, row)[start / 8];
        start += zero_byte && start + 8 <= m.cols ? 8 : 1;
    }
    return start;
}

static int64_t count_in_row(ref_matrix expected, ref_matrix found, int64_t row)
{
    const int64_t bytes = expected.cols * expected.field.bits / 8;
    const bool same_bytes = memcmp(ref_row(expected, row), ref_row(found, row), (size_t)bytes) == 0;
    int64_t count = 0;
    for (int64_t col = same_bytes ? 8 * bytes / expected.field.bits : 0; col < expected.cols;
         col++) {
        count += ref_get(expected, row, col) != ref_get(found, row, col);
    }
    return count;
}

ref_difference ref_compare(ref_matrix expected, ref_matrix found)
{
    int64_t count = 0;
    int64_t first = expected.rows;
#pragma omp parallel for reduction(+ : count) reduction(min : first) if (found.rows * found.stride > REF_PARALLEL_MIN)
    for (int64_t row = 0; row < expected.rows; row++) {
        const int64_t wrong = count_in_row(expected, found, row);
        count += wrong;
        first = wrong && row < first ? row : first;
    }
    if (count == 0) {
        return (ref_difference){0};
    }
    int64_t col = 0;
    while (ref_get(expected, first, col) == ref_get(found, first, col)) {
        col++;
    }
    return (ref_difference){count, first, col, ref_get(expected, first, col),
                            ref_get(found, first, col)};
}
