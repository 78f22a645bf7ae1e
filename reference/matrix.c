#include "matrix.h"

#include "allocate.h"
#include "tiles.h"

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

void ref_free(ref_matrix m)
{
    free(m.data);
}

/* Copies bits that all go into one byte. */
static void copy_within_byte(uint8_t *to, int64_t to_bit, const uint8_t *from, int64_t from_bit,
                             int64_t count)
{
    if (count > 0) {
        const unsigned both = from[from_bit >> 3] | (unsigned)from[(from_bit + count - 1) >> 3]
                                                        << 8;
        const unsigned bits = both >> (from_bit & 7) << (to_bit & 7);
        const unsigned mask = ((1U << count) - 1) << (to_bit & 7);
        to[to_bit >> 3] ^= (uint8_t)((to[to_bit >> 3] ^ bits) & mask);
    }
}

/* Fills whole bytes, from bit `shift` of `from` on. */
static void copy_bytes(uint8_t *restrict to, const uint8_t *restrict from, int shift, int64_t bytes)
{
    if (shift == 0) {
        memcpy(to, from, (size_t)bytes);
        return;
    }
    int64_t i = 0;
    for (uint64_t word; i + 8 <= bytes; i += 8) {
        memcpy(&word, from + i, sizeof word);
        word = word >> shift | (uint64_t)from[i + 8] << (64 - shift);
        memcpy(to + i, &word, sizeof word);
    }
    for (; i < bytes; i++) {
        to[i] = (uint8_t)(from[i] >> shift | from[i + 1] << (8 - shift));
    }
}

void ref_copy_entries(ref_matrix to, int64_t to_row, int64_t to_col, ref_matrix from,
                      int64_t from_row, int64_t from_col, int64_t count)
{
    uint8_t *target = ref_row(to, to_row);
    const uint8_t *source = ref_row(from, from_row);
    const int64_t to_bit = to_col * to.field.bits;
    const int64_t from_bit = from_col * to.field.bits;
    const int64_t bits = count * to.field.bits;
    const int64_t head = ref_min(bits, -to_bit & 7);
    const int64_t tail = (bits - head) & 7;
    copy_within_byte(target, to_bit, source, from_bit, head);
    copy_bytes(target + ((to_bit + head) >> 3), source + ((from_bit + head) >> 3),
               (int)((from_bit + head) & 7), (bits - head) >> 3);
    copy_within_byte(target, to_bit + bits - tail, source, from_bit + bits - tail, tail);
}

typedef struct {
    ref_matrix to, from;
    int64_t skipped; /* columns of `to` before the first that is written */
} operands;

static void copy_tile(ref_tile tile, void *shared)
{
    const operands x = *(const operands *)shared;
    const int64_t col = tile.col ? tile.col : x.skipped;
    for (int64_t row = tile.row; row < tile.row + tile.rows; row++) {
        ref_copy_entries(x.to, row, col, x.from, row, col - x.skipped, tile.col + tile.cols - col);
    }
}

/* The tiles are those of `to`, in which the copy may start part of the way through a byte. */
void ref_copy(ref_matrix to, int64_t to_col, ref_matrix from)
{
    const int64_t skipped = to_col % 8;
    to = ref_window(to, (ref_tile){0, to_col - skipped, from.rows, skipped + from.cols});
    ref_visit_tiles(ref_cut_in_order(to), copy_tile, &(operands){to, from, skipped});
}

/* The bytes of a row that hold nothing but entries. */
static int64_t whole_bytes(ref_matrix m)
{
    return m.cols * m.field.bits / 8;
}

/* The bits of the next byte that are entries. */
static unsigned last_mask(ref_matrix m)
{
    return (1U << m.cols * m.field.bits % 8) - 1;
}

static void add_tile(ref_tile tile, void *shared)
{
    const ref_matrix to = ref_window(((const operands *)shared)->to, tile);
    const ref_matrix from = ref_window(((const operands *)shared)->from, tile);
    const int64_t bytes = whole_bytes(to);
    for (int64_t row = 0; row < to.rows; row++) {
        for (int64_t i = 0; i < bytes; i++) {
            ref_row(to, row)[i] ^= ref_row(from, row)[i];
        }
        if (last_mask(to)) {
            ref_row(to, row)[bytes] ^= (uint8_t)(ref_row(from, row)[bytes] & last_mask(to));
        }
    }
}

void ref_add(ref_matrix to, ref_matrix from)
{
    ref_visit_tiles(ref_cut_in_order(to), add_tile, &(operands){.to = to, .from = from});
}

static void clear_tile(ref_tile tile, void *matrix)
{
    const ref_matrix m = ref_window(*(const ref_matrix *)matrix, tile);
    for (int64_t row = 0; row < m.rows; row++) {
        memset(ref_row(m, row), 0, (size_t)whole_bytes(m));
        if (last_mask(m)) {
            ref_row(m, row)[whole_bytes(m)] &= (uint8_t)~last_mask(m);
        }
    }
}

void ref_clear(ref_matrix m)
{
    ref_visit_tiles(ref_cut_in_order(m), clear_tile, &m);
}

void ref_set_diagonal(ref_matrix m, int64_t first_col)
{
    for (int64_t row = 0; row < m.rows; row++) {
        ref_set(m, row, first_col + row, 1);
    }
}

int64_t ref_leading_column(ref_matrix m, int64_t row, int64_t start)
{
    static const uint8_t zero_word[8];
    const int64_t word = m.field.bits == 8 ? 8 : 64;
    while (start < m.cols && !ref_get(m, row, start)) {
        const bool skips_word =
            (start & (word - 1)) == 0 && start + word <= m.cols &&
            !memcmp(ref_row(m, row) + start * m.field.bits / 8, zero_word, sizeof zero_word);
        start += skips_word ? word : 1;
    }
    return start;
}

static int64_t count_in_row(ref_matrix expected, ref_matrix found, int64_t row)
{
    const uint8_t *a = ref_row(expected, row);
    const uint8_t *b = ref_row(found, row);
    const int64_t bytes = whole_bytes(expected);
    const unsigned mask = last_mask(expected);
    int64_t count = mask ? __builtin_popcount((a[bytes] ^ b[bytes]) & mask) : 0;
    for (int64_t i = memcmp(a, b, (size_t)bytes) ? 0 : bytes; i < bytes; i++) {
        count += expected.field.bits == 8 ? a[i] != b[i] : __builtin_popcount(a[i] ^ b[i]);
    }
    return count;
}

ref_difference ref_compare(ref_matrix expected, ref_matrix found)
{
    const ref_tiling tiles = ref_cut_in_order(expected);
    int64_t count = 0;
    int64_t first = expected.rows;
#pragma omp parallel for reduction(+ : count) reduction(min : first) if (tiles.count > 1)
    for (int64_t i = 0; i < tiles.count; i++) {
        const ref_tile tile = ref_tile_at(tiles, i);
        for (int64_t row = 0; row < tile.rows; row++) {
            const int64_t wrong =
                count_in_row(ref_window(expected, tile), ref_window(found, tile), row);
            count += wrong;
            first = wrong ? ref_min(first, tile.row + row) : first;
        }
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
