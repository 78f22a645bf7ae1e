/* The search that cpu_window.h describes. Over GF(2) a row of the window is a word, and a vector
 * holds several rows. Over GF(256) a row is whole vectors. */
#pragma once

#include "field/cpu_vector.h"
#include "field/cpu_window.h"

enum { SLOT_VECTORS = WINDOW_COLUMNS / VECTOR_BYTES };

/* A bit for each entry that is not zero. */
ALWAYS_INLINE uint64_t nonzero_entries(const uint8_t *row, int bits)
{
    if (bits == 1) {
        return load_exactly(row, 8);
    }
    uint64_t entries = 0;
    UNROLL
    for (int v = 0; v < SLOT_VECTORS; v++) {
        entries |= nonzero_bytes(load(row + v * VECTOR_BYTES)) << v * VECTOR_BYTES;
    }
    return entries;
}

/* Returns which of the row's entries are not zero. */
ALWAYS_INLINE uint64_t load_slot(uint8_t *slot, const uint8_t *row, int64_t width, int bits)
{
    if (bits == 1) {
        const uint64_t word = load_bits(row, width, 1);
        store_bytes(slot, word, 8);
        return word;
    }
    uint64_t entries = 0;
    UNROLL
    for (int byte = 0; byte < WINDOW_COLUMNS; byte += VECTOR_BYTES) {
        const int64_t left = (width >> 3) - byte;
        const vector v = left >= VECTOR_BYTES ? load(row + byte)
                         : left > 0           ? load_first(row + byte, left)
                                              : splat(0);
        store(slot + byte, v);
        entries |= nonzero_bytes(v) << byte;
    }
    return entries;
}

ALWAYS_INLINE void eliminate_gf2(pivot_window *window, int slots, int pivot, int column)
{
    vector *rows = (vector *)window->rows;
    const vector bit = splat(UINT64_C(1) << column);
    const vector row = splat(load_exactly(window_slot(window, pivot, 1), 8));
    for (int v = 0; v * VECTOR_WORDS < slots; v++) {
        rows[v] = add_where_set(rows[v], bit, row ^ bit);
    }
    /* That left only `bit` of the pivot's row. A store of one word would stall the next load. */
    const vector lane = (vector)(lane_numbers() == (unsigned)pivot % VECTOR_WORDS);
    rows[(unsigned)pivot / VECTOR_WORDS] ^= row & lane;
}

/* Only the first `vectors` of a row can be other than zero. */
ALWAYS_INLINE void eliminate_gf256(pivot_window *window, const field *f, int slots, int pivot,
                                   int column, int vectors)
{
    static const uint8_t unit[2 * WINDOW_COLUMNS] = {[WINDOW_COLUMNS] = 1};
    vector *pivot_row = (vector *)window_slot(window, pivot, 8);
    const unsigned inverse = field_inverse(&f->summary, window_slot(window, pivot, 8)[column]);
    vector scaled[SLOT_VECTORS];
    multiplicand source[SLOT_VECTORS];
    UNROLL
    for (int v = 0; v < vectors; v++) {
        const vector one = load(unit + WINDOW_COLUMNS - column + v * VECTOR_BYTES);
        prepare(&source[v], f, pivot_row[v] ^ one);
        scaled[v] = times(f, inverse, &source[v]);
        prepare(&source[v], f, scaled[v]);
    }
    for (int slot = 0; slot < slots; slot++) {
        uint8_t *row = window_slot(window, slot, 8);
        const size_t entry = row[column];
        UNROLL
        for (int v = 0; v < vectors; v++) {
            ((vector *)row)[v] ^= times(f, entry, &source[v]);
        }
    }
    UNROLL
    for (int v = 0; v < vectors; v++) {
        pivot_row[v] = scaled[v];
    }
}

/* Does to a row that is new to the window what has been done to the others. */
ALWAYS_INLINE void reduce_slot(pivot_window *window, const field *f, uint8_t *row, int bits)
{
    const uint64_t terms = nonzero_entries(row, bits) & window->found;
    if (bits == 1) {
        uint64_t sum = load_exactly(row, 8);
        FOR_EACH_COLUMN (column, terms) {
            sum ^= load_exactly(window_slot(window, window->slots[column], 1), 8);
        }
        store_bytes(row, sum, 8);
        return;
    }
    vector sums[SLOT_VECTORS];
    memcpy(sums, row, sizeof sums);
    FOR_EACH_COLUMN (column, terms) {
        UNROLL
        for (int v = 0; v < SLOT_VECTORS; v++) {
            multiplicand term;
            prepare(&term, f, ((vector *)window_slot(window, window->slots[column], 8))[v]);
            sums[v] ^= times(f, row[column], &term);
        }
    }
    memcpy(row, sums, sizeof sums);
}

/* Takes a pivot from the row in `slot` if it has one. */
ALWAYS_INLINE bool try_pivot(pivot_window *window, const field *f, int slots, int slot,
                             int32_t source, int64_t width, int bits)
{
    const uint64_t candidates =
        nonzero_entries(window_slot(window, slot, bits), bits) & window->open;
    if (!candidates) {
        return false;
    }
    const int column = first_column(candidates);
    if (bits == 1) {
        eliminate_gf2(window, slots, slot, column);
    } else if (width <= VECTOR_BITS) {
        eliminate_gf256(window, f, slots, slot, column, 1);
    } else {
        eliminate_gf256(window, f, slots, slot, column, SLOT_VECTORS);
    }
    window->open ^= UINT64_C(1) << column;
    window->found |= UINT64_C(1) << column;
    window->sources[column] = source;
    window->slots[column] = (uint8_t)slot;
    return true;
}

ALWAYS_INLINE void search(pivot_window *window, const field *f, matrix columns,
                          const uint8_t *taken, int bits)
{
    /* The window starts with as many rows as could all give pivots. */
    const int slots_wanted = __builtin_popcountll(window->open);
    int32_t sources[WINDOW_COLUMNS];
    int slots = 0;
    int32_t row = 0;
    for (; row < columns.rows && slots < slots_wanted; row++) {
        uint8_t *slot = window_slot(window, slots, bits);
        if (load_slot(slot, matrix_row(columns, row), columns.width, bits) & window->open &&
            !(taken && taken[row])) {
            sources[slots++] = row;
        }
    }
    uint64_t vacant = 0;
    window->found = 0;
    for (int slot = 0; slot < slots; slot++) {
        if (!try_pivot(window, f, slots, slot, sources[slot], columns.width, bits)) {
            vacant |= UINT64_C(1) << slot;
        }
    }
    /* Each open column now has a vacant slot, in which further rows are tried one at a time. */
    for (int64_t misses = 0; row < columns.rows && vacant && misses < window->max_misses; row++) {
        const int slot = first_column(vacant);
        uint8_t *entries = window_slot(window, slot, bits);
        if (!(taken && taken[row]) &&
            load_slot(entries, matrix_row(columns, row), columns.width, bits)) {
            reduce_slot(window, f, entries, bits);
            const bool hit = try_pivot(window, f, slots, slot, row, columns.width, bits);
            vacant ^= (uint64_t)hit << slot;
            misses = hit ? 0 : misses + 1;
        }
    }
    window->complete = row == columns.rows || !window->open;
}

static void find_pivots(pivot_window *window, const field *f, matrix columns, const uint8_t *taken)
{
    if (f->bits == 1) {
        search(window, f, columns, taken, 1);
    } else {
        search(window, f, columns, taken, 8);
    }
}
