/* Products by the method of the Four Russians, with tables that are small enough for L1.
 *
 * A nibble of A chooses among 16 sums of four generators: four rows of B over GF(2), or one row
 * times four powers of x over GF(256). Such tables pay for themselves within a few rows of A. An
 * entry of a table is a line of up to four vectors, and A and C are used where they lie.
 *
 * NIBBLE_TABLES names the GF(2) kernel that this file defines.
 */
#pragma once

#include "field/cpu_vector.h"

enum {
    TABLE_VECTORS = (32 << 10) / VECTOR_BYTES,
    WORD_ENTRIES = 16 * 16, /* in the tables for one word of A */
    MAX_LINE_VECTORS = TABLE_VECTORS / WORD_ENTRIES < 4 ? TABLE_VECTORS / WORD_ENTRIES : 4,
    /* The lines of A and C that meet one set of tables stay in L2 until the next. */
    TABLE_BLOCK_ROWS = 1024,
};

/* Vector v of each line of the tables for the rows of `b`, in whole bytes of A. */
ALWAYS_INLINE void build_tables(vector *tables, const field *f, matrix b, int v, int vectors,
                                const row_end *end, int bits)
{
    for (int64_t row = 0; row < b.rows; row += 8 / bits) {
        vector generators[8];
        UNROLL
        for (int i = 0; i < 8; i++) {
            if (bits == 8 && i > 0) {
                generators[i] = times_x(f, generators[i - 1]);
            } else if (row + i < b.rows) {
                const uint8_t *from = matrix_row(b, row + i) + v * VECTOR_BYTES;
                generators[i] = v < vectors - 1 ? load(from) : load_end(from, end, bits);
            } else {
                generators[i] = splat(0);
            }
        }
        list_sums(tables + v, vectors, generators);
        list_sums(tables + v + 16 * vectors, vectors, generators + 4);
        tables += 32 * vectors;
    }
}

ALWAYS_INLINE void look_up_byte(vector *sums, const vector *tables, size_t byte, int vectors)
{
    const size_t line = (size_t)vectors * VECTOR_BYTES;
    const uint8_t *low = (const uint8_t *)tables + (byte * line & 15 * line);
    const uint8_t *high = (const uint8_t *)(tables + 16 * vectors) + (byte & 0xF0) * (line / 16);
    UNROLL
    for (int v = 0; v < vectors; v++) {
        sums[v] ^= ((const vector *)low)[v] ^ ((const vector *)high)[v];
    }
}

/* C is one line wide, and the tables for all of B fit. */
ALWAYS_INLINE void multiply_line(const field *f, product job, vector *tables, int vectors, int bits)
{
    const row_end end = end_of_rows(job.c.width, bits);
    const int64_t bytes = divide_up(job.a.width, 8);
    UNROLL
    for (int v = 0; v < vectors; v++) {
        build_tables(tables, f, job.b, v, vectors, &end, bits);
    }
    for (int64_t row = 0; row < job.c.rows; row++) {
        const uint8_t *a = matrix_row(job.a, row);
        vector sums[4] = {0};
        int64_t byte = 0;
        for (; byte + 8 <= bytes; byte += 8) {
            UNROLL
            for (int i = 0; i < 8; i++) {
                look_up_byte(sums, tables + (byte + i) * 32 * vectors, a[byte + i], vectors);
            }
        }
        for (; byte < bytes; byte++) {
            look_up_byte(sums, tables + byte * 32 * vectors, a[byte], vectors);
        }
        uint8_t *c = matrix_row(job.c, row);
        UNROLL
        for (int v = 0; v < vectors - 1; v++, c += VECTOR_BYTES) {
            put(c, sums[v], job.add);
        }
        put_end(c, sums[vectors - 1], &end, job.add, bits);
    }
}

/* Returns how many columns it has done, from column `origin.n` on. */
ALWAYS_INLINE int64_t multiply_lines(const field *f, const product *job, product_size origin,
                                     vector *tables, int vectors, int bits)
{
    const product_size part = {TABLE_BLOCK_ROWS,
                               TABLE_VECTORS / (WORD_ENTRIES * vectors) * 64 / bits,
                               vectors * VECTOR_BITS / bits};
    for (; origin.k * bits < job->a.width; origin.k += part.k) {
        multiply_line(f, product_part(job, origin, part, bits), tables, vectors, bits);
    }
    return part.n;
}

ALWAYS_INLINE void multiply_by_nibbles(const field *f, const product *job, vector *tables, int bits)
{
    for (int64_t m = 0; m < job->c.rows; m += TABLE_BLOCK_ROWS) {
        for (product_size origin = {m, 0, 0}; origin.n * bits < job->c.width;) {
            const int64_t left = divide_up(job->c.width - origin.n * bits, VECTOR_BITS);
            if (left >= MAX_LINE_VECTORS) {
                origin.n += multiply_lines(f, job, origin, tables, MAX_LINE_VECTORS, bits);
            } else if (left >= 2) {
                origin.n += multiply_lines(f, job, origin, tables, 2, bits);
            } else {
                origin.n += multiply_lines(f, job, origin, tables, 1, bits);
            }
        }
    }
}

static void multiply_gf2_nibbles(const field *f, const product *job, void *scratch)
{
    multiply_by_nibbles(f, job, scratch, 1);
}

const product_kernel NIBBLE_TABLES = {
    .run = multiply_gf2_nibbles,
    .scratch_bytes = TABLE_VECTORS * sizeof(vector),
    .block = {1, 8, VECTOR_BITS},
    .cycles = {.b = 45, .c = VECTOR_BYTES == 64 ? 10 : 4, .product = 1.5},
};

#if VECTOR_BYTES == 16
/* The other instruction sets multiply by an element faster than they can look it up. */
static void multiply_gf256_nibbles(const field *f, const product *job, void *scratch)
{
    multiply_by_nibbles(f, job, scratch, 8);
}

static const product_kernel gf256_nibble_tables = {
    .run = multiply_gf256_nibbles,
    .scratch_bytes = TABLE_VECTORS * sizeof(vector),
    .block = {1, 1, VECTOR_BYTES},
    .cycles = {.a = 1, .b = 45, .c = 6, .product = 1.7},
};
#endif
