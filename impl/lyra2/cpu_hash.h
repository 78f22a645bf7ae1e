/* Lyra2 on one vector of hashes, at whatever width the including file has chosen. */
#pragma once

#include "lyra2/cpu_matrix.h"
#include "lyra2/cpu_threads.h"

static lanes input_word(group g, int64_t word)
{
    const lyra2_job *job = g.job;
    const bool salted = 8 * word >= job->passwords.length;
    const assay_strings strings = salted ? job->salts : job->passwords;
    const int64_t offset = 8 * word - (salted ? job->passwords.length : 0);
    lanes x = {0};
    if (g.count == LANES && offset + 8 <= strings.length) {
        const uint8_t *bytes = (const uint8_t *)strings.data + g.first * strings.stride + offset;
        UNROLL
        for (int lane = 0; lane < LANES; lane++) {
            x[lane] = *(const loose_word *)(bytes + lane * strings.stride);
        }
        return x;
    }
    for (int lane = 0; offset < strings.length && lane < g.count; lane++) {
        x[lane] = own_input(job, g.first + lane, word);
    }
    return x | common_input(job, word);
}

static void output_word(group g, int64_t word, lanes x)
{
    const int64_t length = g.job->shape.length;
    uint8_t *bytes = g.job->digests + g.first * length + 8 * word;
    if (g.count == LANES && 8 * word + 8 <= length) {
        UNROLL
        for (int lane = 0; lane < LANES; lane++) {
            *(loose_word *)(bytes + lane * length) = x[lane];
        }
        return;
    }
    for (int lane = 0; lane < g.count; lane++) {
        put_digest(g.job, g.first + lane, word, x[lane]);
    }
}

ALWAYS_INLINE void copy_state(lanes *to, const lanes *from)
{
    UNROLL
    for (int j = 0; j < STATE_WORDS; j++) {
        to[j] = from[j];
    }
}

static void permute_fully(lanes *state)
{
    lanes s[STATE_WORDS];
    copy_state(s, state);
    permute(s, FULL_ROUNDS);
    copy_state(state, s);
}

static void absorb(lanes *s, group g)
{
    UNROLL
    for (int j = 0; j < STATE_WORDS; j++) {
        s[j] = (lanes){0} + initial_word(j);
    }
    for (int64_t block = 0; block < g.job->blocks; block++) {
        for (int j = 0; j < BLOCK_WORDS; j++) {
            s[j] ^= input_word(g, block * g.job->block_stride + j);
        }
        permute_fully(s);
    }
}

static void squeeze(lanes *s, group g)
{
    for (int64_t word = 0; 8 * word < g.job->shape.length; word++) {
        if (word % CELL_WORDS == 0) {
            permute_fully(s);
        }
        output_word(g, word, s[word % CELL_WORDS]);
    }
}

/* The state's first 12 words, moved up by `turn` places and added to `base`. */
ALWAYS_INLINE cell output(const lanes *s, int turn, cell base)
{
    UNROLL
    for (int j = 0; j < CELL_WORDS; j++) {
        base.word[(j + turn) % CELL_WORDS] ^= s[j];
    }
    return base;
}

ALWAYS_INLINE void take_sum(lanes *s, cell x, cell y)
{
    UNROLL
    for (int j = 0; j < CELL_WORDS; j++) {
        s[j] ^= x.word[j] + y.word[j];
    }
}

ALWAYS_INLINE void fill_row(lanes *s, matrices m, uint32_t row, bool has_partner)
{
    const choice previous = choose_alike(m, row - 1);
    const choice partner = choose_alike(m, partner_row(row));
    const choice fresh = choose_alike(m, row);
    for (int64_t col = 0; col < m.cols; col++) {
        const cell before = read_cell(m, &previous, col);
        take_sum(s, before, has_partner ? read_cell(m, &partner, col) : (cell){0});
        permute(s, 1);
        put_cell(m, &fresh, m.cols - 1 - col, output(s, 0, before), false);
        if (has_partner) {
            put_cell(m, &partner, col, output(s, 1, (cell){0}), true);
        }
    }
}

ALWAYS_INLINE void fill(lanes *s, matrices m)
{
    const choice first = choose_alike(m, 0);
    for (int64_t col = m.cols - 1; col >= 0; col--) {
        put_cell(m, &first, col, output(s, 0, (cell){0}), false);
        permute(s, 1);
    }
    fill_row(s, m, 1, false);
    for (uint32_t row = 2; row < m.rows; row++) {
        const uint32_t next = row + 1 < m.rows ? row + 1 : row;
        prefetch_row(m, choose_alike(m, partner_row(next)));
        prefetch_row(m, choose_alike(m, next));
        fill_row(s, m, row, true);
    }
}

/* Word `index` of the state in each lane, modulo 16. */
ALWAYS_INLINE lanes look_up(const lanes *s, lanes index)
{
    lanes found = {0};
    UNROLL
    for (uint64_t j = 0; j < STATE_WORDS; j++) {
        found |= s[j] & (lanes)(index % STATE_WORDS == j);
    }
    return found;
}

ALWAYS_INLINE lanes rows_of_state(const lanes *s, lanes *selector, bool indirect, uint32_t rows)
{
    lanes word = s[0];
    if (indirect) {
        *selector = look_up(s, *selector);
        word = look_up(s, *selector);
    }
    return is_power_of_two(rows) ? word & (rows - 1) : word % rows;
}

/* Ends by adding the last chosen cell to the state. */
ALWAYS_INLINE void wander(lanes *s, matrices m, assay_lyra2_parameters shape)
{
    lanes selector = {0};
    choice chosen = {0};
    for (walk w = first_visit(m.rows); w.pass <= shape.time; w = next_visit(w, m.rows)) {
        /* Of what the last visit writes, only column 0 is read again. */
        const int64_t live_cols = next_visit(w, m.rows).pass <= shape.time ? m.cols : 1;
        const choice previous = choose_alike(m, w.previous);
        const choice current = choose_alike(m, w.row);
        chosen =
            choose_each(m, rows_of_state(s, &selector, shape.version == ASSAY_LYRA2_V3, m.rows));
        prefetch_row(m, chosen);
        prefetch_row(m, choose_alike(m, next_visit(w, m.rows).row));
        for (int64_t col = 0; col < m.cols; col++) {
            take_sum(s, read_cell(m, &previous, col), read_cell(m, &chosen, col));
            permute(s, 1);
            if (col < live_cols) {
                put_cell(m, &chosen, col, output(s, 1, (cell){0}), true);
                put_cell(m, &current, col, output(s, 0, (cell){0}), true);
            }
        }
    }
    take_sum(s, read_cell(m, &chosen, 0), (cell){0});
}

ALWAYS_INLINE void hash_group(group g, void *memory, bool interleaved)
{
    const assay_lyra2_parameters shape = g.job->shape;
    const matrices m = {interleaved,          memory, (uint32_t)shape.rows, shape.cols,
                        matrix_stride(g.job), g.count};
    lanes state[STATE_WORDS];
    absorb(state, g);
    /* Nothing out of line sees this copy, so it can live in registers. */
    lanes s[STATE_WORDS];
    copy_state(s, state);
    fill(s, m);
    wander(s, m, shape);
    copy_state(state, s);
    squeeze(state, g);
}

static inline void hash_interleaved(group g, void *memory)
{
    hash_group(g, memory, true);
}

static inline void hash_apart(group g, void *memory)
{
    hash_group(g, memory, false);
}
