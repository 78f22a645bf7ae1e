/* Matrices over GF(2) and GF(256) for the trusted side of a check: plain, and
 * with no code from the library. Bits past a row's last entry are never read as data or changed. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

typedef struct {
    int bits;            /* of an entry: 1 or 8 */
    unsigned polynomial; /* of degree `bits` */
} ref_field;

#define REF_GF2 ((ref_field){.bits = 1, .polynomial = 0x3})

typedef struct {
    ref_field field;
    uint8_t *data;
    int64_t rows, cols;
    int64_t stride; /* in bytes */
} ref_matrix;

/* Loops over fewer items than this are not worth sharing among threads. */
enum { REF_PARALLEL_MIN = 1 << 16 };

static inline uint8_t *ref_row(ref_matrix m, int64_t row)
{
    return m.data + row * m.stride;
}

static inline int64_t ref_row_bytes(ref_matrix m)
{
    return (m.cols * m.field.bits + 7) / 8;
}

static inline unsigned ref_get(ref_matrix m, int64_t row, int64_t col)
{
    return m.field.bits == 8 ? ref_row(m, row)[col] : ref_row(m, row)[col >> 3] >> (col & 7) & 1U;
}

static inline void ref_set(ref_matrix m, int64_t row, int64_t col, unsigned value)
{
    if (m.field.bits == 8) {
        ref_row(m, row)[col] = (uint8_t)value;
    } else {
        ref_row(m, row)[col >> 3] ^= (uint8_t)((ref_get(m, row, col) ^ value) << (col & 7));
    }
}

static inline ref_matrix ref_rows(ref_matrix m, int64_t first, int64_t count)
{
    m.data = ref_row(m, first);
    m.rows = count;
    return m;
}

/* `first` is a multiple of 8. */
static inline ref_matrix ref_columns(ref_matrix m, int64_t first, int64_t count)
{
    m.data += first * m.field.bits / 8;
    m.cols = count;
    return m;
}

unsigned ref_times(ref_field field, unsigned a, unsigned b);

/* 0 if there is none. */
unsigned ref_inverse(ref_field field, unsigned a);

/* Whether every element but zero has an inverse. */
bool ref_is_field(ref_field field);

/* These three make a matrix whose rows are whole 64-bit words, to be released with ref_free. */
ref_matrix ref_zeros(ref_field field, int64_t rows, int64_t cols);
ref_matrix ref_clone(ref_matrix m);
ref_matrix ref_transposed(ref_matrix m);
void ref_free(ref_matrix m);

/* Before the declaration of a matrix: it is freed when it leaves its scope. */
#define AUTO_MATRIX __attribute__((cleanup(ref_free_at)))
static inline void ref_free_at(const ref_matrix *m)
{
    ref_free(*m);
}

/* Copies `count` entries of one row into another. */
void ref_copy_entries(ref_matrix to, int64_t to_row, int64_t to_col, ref_matrix from,
                      int64_t from_row, int64_t from_col, int64_t count);

/* Copies all of `from` into the top of `to`, starting at column `to_col`. */
void ref_copy(ref_matrix to, int64_t to_col, ref_matrix from);

void ref_clear(ref_matrix m);

/* Puts a one in column `first_col` + i of each row i. */
void ref_set_diagonal(ref_matrix m, int64_t first_col);

/* to += from */
void ref_add(ref_matrix to, ref_matrix from);

/* The first column from `start` on in which a row is not zero, or m.cols. */
int64_t ref_leading_column(ref_matrix m, int64_t row, int64_t start);

/* How two matrices differ. The rest is about the first wrong entry, if `count` is not 0. */
typedef struct {
    int64_t count;
    int64_t row, col;
    unsigned expected, found;
} ref_difference;

ref_difference ref_compare(ref_matrix expected, ref_matrix found);
