/* The proof of work's filling and wandering, at one thread a hash.
 *
 * A warp's matrices are interleaved in shared memory by pairs of words, so that whichever row each
 * lane has chosen, it stays in banks of its own. No thread reads what another has written.
 */
#pragma once

#include "lyra2/cuda_pow.cuh"

enum {
    CELL_PAIRS = CELL_WORDS / 2,
    CELL_STRIDE = CELL_PAIRS * WARP, /* in pairs, like the next two */
    ROW_STRIDE = POW_COLS * CELL_STRIDE,
    WARP_STRIDE = POW_ROWS * ROW_STRIDE,
};

/* In halves of words: given whole ones, the compiler copies each to other registers to store it. */
struct cell {
    uint32_t half[2 * CELL_WORDS];
};

DEVICE uint64_t word_of(const cell &x, int j)
{
    return uint64_t(x.half[2 * j + 1]) << 32 | x.half[2 * j];
}

DEVICE cell load_cell(const uint4 *row, int col)
{
    cell x;
#pragma unroll
    for (int i = 0; i < CELL_PAIRS; i++) {
        const uint4 pair = row[col * CELL_STRIDE + i * WARP];
        x.half[4 * i] = pair.x;
        x.half[4 * i + 1] = pair.y;
        x.half[4 * i + 2] = pair.z;
        x.half[4 * i + 3] = pair.w;
    }
    return x;
}

DEVICE void store_cell(uint4 *row, int col, const cell &x)
{
#pragma unroll
    for (int i = 0; i < CELL_PAIRS; i++) {
        const uint32_t *h = x.half + 4 * i;
        row[col * CELL_STRIDE + i * WARP] = {h[0], h[1], h[2], h[3]};
    }
}

/* The state's first 12 words, masked, moved up by TURN places and added to `base`. */
template <int TURN = 0>
DEVICE cell output(const sponge &s, cell base, uint32_t mask = UINT32_MAX)
{
#pragma unroll
    for (int j = 0; j < CELL_WORDS; j++) {
        uint32_t *h = base.half + 2 * ((j + TURN) % CELL_WORDS);
        h[0] ^= uint32_t(s.word[j]) & mask;
        h[1] ^= uint32_t(s.word[j] >> 32) & mask;
    }
    return base;
}

DEVICE void take_sum(sponge &s, const cell &x, const cell &y)
{
#pragma unroll
    for (int j = 0; j < CELL_WORDS; j++) {
        s.word[j] ^= word_of(x, j) + word_of(y, j);
    }
}

/* Every row that is filled or visited is read straight back by the next step, so a copy of the
 * latest stays in registers. */
struct row {
    cell col[POW_COLS];
};

DEVICE row first_row(sponge &s)
{
    row fresh;
#pragma unroll
    for (int col = POW_COLS - 1; col >= 0; col--) {
        fresh.col[col] = output(s, {});
        apply_round(s);
    }
    return fresh;
}

/* Row 0 goes to memory as it is used. */
DEVICE row second_row(sponge &s, const row &first, uint4 *m)
{
    row fresh;
#pragma unroll
    for (int col = 0, back = POW_COLS - 1; col < POW_COLS; col++, back--) {
        take_sum(s, first.col[col], {});
        store_cell(m, col, first.col[col]);
        apply_round(s);
        fresh.col[back] = output(s, first.col[col]);
        store_cell(m + ROW_STRIDE, back, fresh.col[back]);
    }
    return fresh;
}

/* Takes in a column, and returns the partner's cell. The next is loaded a round ahead of its use,
 * and before this column's stores, which the compiler could not tell apart from it. */
DEVICE cell duplex(sponge &s, const row &previous, const uint4 *partner, int col, cell &ahead)
{
    const cell own = col == 0 ? load_cell(partner, 0) : ahead;
    take_sum(s, previous.col[col], own);
    if (col + 1 < POW_COLS) {
        ahead = load_cell(partner, col + 1);
    }
    apply_round(s);
    return own;
}

DEVICE row later_row(sponge &s, const row &previous, uint4 *partner, uint4 *to)
{
    row fresh;
    cell ahead;
#pragma unroll
    for (int col = 0, back = POW_COLS - 1; col < POW_COLS; col++, back--) {
        const cell own = duplex(s, previous, partner, col, ahead);
        fresh.col[back] = output(s, previous.col[col]);
        store_cell(partner, col, output<1>(s, own));
        store_cell(to, back, fresh.col[back]);
    }
    return fresh;
}

/* The partner is stored before the visited row is loaded, in case they are the same. */
DEVICE void visit(sponge &s, row &latest, uint4 *partner, uint4 *visited)
{
    cell ahead;
#pragma unroll
    for (int col = 0; col < POW_COLS; col++) {
        const cell own = duplex(s, latest, partner, col, ahead);
        store_cell(partner, col, output<1>(s, own));
        latest.col[col] = output(s, load_cell(visited, col));
        store_cell(visited, col, latest.col[col]);
    }
}

/* Registers cannot be indexed, so version 3 looks up the words' low bytes, packed four to one. */
struct low_bytes {
    uint32_t packed[STATE_WORDS / 4];
};

DEVICE low_bytes low_bytes_of(const sponge &s)
{
    low_bytes bytes;
#pragma unroll
    for (int i = 0; i < STATE_WORDS / 4; i++) {
        const uint64_t *w = s.word + 4 * i;
        bytes.packed[i] =
            __byte_perm(__byte_perm(w[0], w[1], 0x40), __byte_perm(w[2], w[3], 0x40), 0x5410);
    }
    return bytes;
}

/* Only the low byte of the result, and the low four bits of the index, mean anything. */
DEVICE uint32_t look_up(const low_bytes &bytes, uint32_t index)
{
    const uint32_t lower = __byte_perm(bytes.packed[0], bytes.packed[1], index % 8);
    const uint32_t upper = __byte_perm(bytes.packed[2], bytes.packed[3], index % 8);
    return index & 8 ? upper : lower;
}

template <bool INDIRECT>
DEVICE int choose_row(const sponge &s, uint32_t &selector)
{
    if constexpr (INDIRECT) {
        const low_bytes bytes = low_bytes_of(s);
        selector = look_up(bytes, selector);
        return look_up(bytes, selector) % POW_ROWS;
    } else {
        return s.word[0] % POW_ROWS;
    }
}

/* Of all that the last visit would store, only the chosen row's first cell is read again, to be
 * added to the state. So it stores nothing. */
DEVICE void last_visit(sponge &s, const row &previous, const uint4 *m, int chosen)
{
    const uint4 *partner = m + chosen * ROW_STRIDE;
    const uint32_t if_also_updated = chosen == POW_ROWS - 1 ? UINT32_MAX : 0;
    cell ahead;
    cell first;
#pragma unroll
    for (int col = 0; col < POW_COLS; col++) {
        const cell own = duplex(s, previous, partner, col, ahead);
        if (col == 0) {
            first = output(s, output<1>(s, own), if_also_updated);
        }
    }
    take_sum(s, first, {});
}

/* Goes on from row 0, in `latest`. The partners of rows 2 and 3 are rows 0 and 1, and the visits go
 * in order. */
template <bool INDIRECT>
DEVICE void fill_and_wander(sponge &s, row &latest, uint4 *m)
{
    latest = second_row(s, latest, m);
    ROLLED
    for (int r = 2; r < POW_ROWS; r++) {
        latest = later_row(s, latest, m + (r - 2) * ROW_STRIDE, m + r * ROW_STRIDE);
    }
    uint32_t selector = 0;
    ROLLED
    for (int r = 0; r < POW_ROWS - 1; r++) {
        visit(s, latest, m + choose_row<INDIRECT>(s, selector) * ROW_STRIDE, m + r * ROW_STRIDE);
    }
    last_visit(s, latest, m, choose_row<INDIRECT>(s, selector));
}
