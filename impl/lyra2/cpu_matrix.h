/* The matrices of one vector of hashes, in either of two layouts.
 *
 * Each hash wanders to rows of its own. Interleaved matrices keep a vector for each word, as the
 * state does, and reach those rows by masking all of them, which pays while there are few.
 * Otherwise each hash has its matrix to itself, and a cell is transposed on its way in or out.
 */
#pragma once

#include "lyra2/cpu_lanes.h"

typedef struct {
    bool interleaved;
    uint8_t *data;
    uint32_t rows;
    int64_t cols;
    int64_t stride; /* from one hash's matrix to the next, unless they are interleaved */
    int hashes;     /* the lanes past these have no matrix, likewise */
} matrices;

typedef struct {
    lanes word[CELL_WORDS];
} cell;

/* A row for each lane. */
typedef struct {
    bool alike;
    uint32_t row;           /* if alike, else 0 */
    lanes rows;             /* if not */
    uint8_t *starts[LANES]; /* unless interleaved; an idle lane borrows the first one's matrix */
} choice;

ALWAYS_INLINE choice choose_each(matrices m, lanes rows)
{
    choice at = {.rows = rows};
    UNROLL
    for (int lane = 0; lane < LANES; lane++) {
        uint8_t *own = m.data + (lane < m.hashes ? lane * m.stride : 0);
        at.starts[lane] = m.interleaved ? NULL : own + (int64_t)rows[lane] * m.cols * CELL_BYTES;
    }
    return at;
}

ALWAYS_INLINE choice choose_alike(matrices m, uint32_t row)
{
    choice at = choose_each(m, (lanes){0} + row);
    at.alike = true;
    at.row = row;
    return at;
}

/* The CPU's own prefetcher follows a row only after its first lines. Matrices that stay in its
 * caches gain nothing. */
ALWAYS_INLINE void prefetch_row(matrices m, choice at)
{
    enum { LINE = 64, LEAD_BYTES = 6 * LINE, MIN_STRIDE = 1 << 20 };
    if (m.interleaved || m.stride < MIN_STRIDE) {
        return;
    }
    UNROLL
    for (int lane = 0; lane < LANES; lane++) {
        for (int64_t byte = 0; byte < smaller(m.cols * CELL_BYTES, LEAD_BYTES); byte += LINE) {
            __builtin_prefetch(at.starts[lane] + byte);
        }
    }
}

ALWAYS_INLINE lanes *interleaved_cell(matrices m, uint32_t row, int64_t col)
{
    return (lanes *)m.data + (row * m.cols + col) * CELL_WORDS;
}

ALWAYS_INLINE lanes lanes_in_row(const choice *at, uint32_t row)
{
    return at->alike ? ~(lanes){0} : (lanes)(at->rows == row);
}

ALWAYS_INLINE cell read_interleaved(matrices m, const choice *at, int64_t col)
{
    cell x = {0};
    for (uint32_t row = 0; row < (at->alike ? 1 : m.rows); row++) {
        const lanes *words = interleaved_cell(m, at->row + row, col);
        UNROLL
        for (int j = 0; j < CELL_WORDS; j++) {
            x.word[j] |= words[j] & lanes_in_row(at, row);
        }
    }
    return x;
}

/* Rows that are not alike can only be added to. */
ALWAYS_INLINE void put_interleaved(matrices m, const choice *at, int64_t col, cell x, bool add)
{
    for (uint32_t row = 0; row < (at->alike ? 1 : m.rows); row++) {
        lanes *words = interleaved_cell(m, at->row + row, col);
        UNROLL
        for (int j = 0; j < CELL_WORDS; j++) {
            words[j] = add ? words[j] ^ (x.word[j] & lanes_in_row(at, row)) : x.word[j];
        }
    }
}

/* Matrices are kept apart only by vectors that divide a cell. */
ALWAYS_INLINE lanes *own_cell(const choice *at, int lane, int64_t col)
{
    return (lanes *)(at->starts[lane] + col * CELL_BYTES);
}

ALWAYS_INLINE void transpose_squares(cell *x)
{
    UNROLL
    for (int square = 0; square < CELL_WORDS / LANES; square++) {
        transpose(x->word + square * LANES);
    }
}

ALWAYS_INLINE cell read_apart(const choice *at, int64_t col)
{
    cell x;
    UNROLL
    for (int j = 0; j < CELL_WORDS; j++) {
        x.word[j] = own_cell(at, j % LANES, col)[j / LANES];
    }
    transpose_squares(&x);
    return x;
}

ALWAYS_INLINE void put_apart(matrices m, const choice *at, int64_t col, cell x, bool add)
{
    transpose_squares(&x);
    UNROLL
    for (int lane = 0; lane < LANES; lane++) {
        if (lane >= m.hashes) {
            break;
        }
        UNROLL
        for (int j = lane; j < CELL_WORDS; j += LANES) {
            lanes *to = own_cell(at, lane, col) + j / LANES;
            *to = add ? *to ^ x.word[j] : x.word[j];
        }
    }
}

ALWAYS_INLINE cell read_cell(matrices m, const choice *at, int64_t col)
{
    return m.interleaved ? read_interleaved(m, at, col) : read_apart(at, col);
}

/* Writes a cell, or adds it by exclusive or. */
ALWAYS_INLINE void put_cell(matrices m, const choice *at, int64_t col, cell x, bool add)
{
    if (m.interleaved) {
        put_interleaved(m, at, col, x, add);
    } else {
        put_apart(m, at, col, x, add);
    }
}
