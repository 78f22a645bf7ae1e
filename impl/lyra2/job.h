/* What every method of Lyra2 is given, and the parts of the definition that do not depend on how
 * the state is held: the padded input and the order of the rows. */
#pragma once

#include "core/context.h"

#include <assay/lyra2.h>

enum {
    STATE_WORDS = 16,
    CELL_WORDS = 12,
    CELL_BYTES = 8 * CELL_WORDS,
    BLOCK_WORDS = 8, /* of the input, absorbed at a time */
    FULL_ROUNDS = 12,
    /* The end of the salt, the six parameters and the padding take no more than two blocks. */
    ENDING_WORDS = 2 * BLOCK_WORDS,
};

/* The most that the matrices of the hashes in progress may take, unless one alone is larger. */
#define MATRIX_BUDGET (INT64_C(4) << 30)

/* A batch whose arrays are all where the method runs. */
typedef struct {
    assay_lyra2_parameters shape;
    assay_strings passwords, salts;
    uint8_t *digests;
    int64_t batch;
    int64_t blocks, block_stride; /* to absorb, and the words from each to the next */
    /* What follows the salt is the same for every hash: these words, from word `ending_start`. */
    int64_t ending_start;
    uint64_t ending[ENDING_WORDS];
} lyra2_job;

typedef void lyra2_kernel(assay_context *context, const lyra2_job *job);

typedef struct {
    lyra2_kernel *hash;
} lyra2_kernels;

SHARED_INLINE int64_t matrix_bytes(const lyra2_job *job)
{
    return job->shape.rows * job->shape.cols * CELL_BYTES;
}

SHARED_INLINE assay_strings strings_from(assay_strings strings, int64_t first)
{
    strings.data = strings.data ? (const uint8_t *)strings.data + first * strings.stride : NULL;
    return strings;
}

SHARED_INLINE lyra2_job job_part(const lyra2_job *job, int64_t first, int64_t count)
{
    lyra2_job part = *job;
    part.passwords = strings_from(job->passwords, first);
    part.salts = strings_from(job->salts, first);
    part.digests += first * job->shape.length;
    part.batch = count;
    return part;
}

SHARED_INLINE uint64_t initial_word(int index)
{
    const uint64_t blake2b_iv[] = {0x6a09e667f3bcc908, 0xbb67ae8584caa73b, 0x3c6ef372fe94f82b,
                                   0xa54ff53a5f1d36f1, 0x510e527fade682d1, 0x9b05688c2b3e6c1f,
                                   0x1f83d9abfb41bd6b, 0x5be0cd19137e2179};
    return index < BLOCK_WORDS ? 0 : blake2b_iv[index - BLOCK_WORDS];
}

/* Eight bytes of a string from `offset`, with zeros for those that lie outside it. */
SHARED_INLINE uint64_t string_word(assay_strings strings, int64_t index, int64_t offset)
{
    if (offset <= -8 || offset >= strings.length || strings.length == 0) {
        return 0;
    }
    const uint8_t *string = (const uint8_t *)strings.data + index * strings.stride;
    if (offset >= 0 && offset + 8 <= strings.length && is_aligned(string + offset, 8)) {
        return *(const aliased_word *)(string + offset);
    }
    uint64_t word = 0;
    ROLLED
    for (int64_t i = larger(offset, 0); i < smaller(offset + 8, strings.length); i++) {
        word |= (uint64_t)string[i] << 8 * (i - offset);
    }
    return word;
}

/* A word of a hash's padded input is the sum of these two. */
SHARED_INLINE uint64_t own_input(const lyra2_job *job, int64_t hash, int64_t word)
{
    return string_word(job->passwords, hash, 8 * word) |
           string_word(job->salts, hash, 8 * word - job->passwords.length);
}

SHARED_INLINE uint64_t common_input(const lyra2_job *job, int64_t word)
{
    const int64_t index = word - job->ending_start;
    return index >= 0 && index < ENDING_WORDS ? job->ending[index] : 0;
}

/* Writes a word of a hash's digest, as far as the digest has room for it. */
SHARED_INLINE void put_digest(const lyra2_job *job, int64_t hash, int64_t word, uint64_t value)
{
    const matrix digests = {job->digests, job->batch, 8 * job->shape.length, job->shape.length};
    put_word(digests, hash, word, value, false);
}

/* The row that is revisited while row `row`, from 2 on, is filled. */
SHARED_INLINE uint32_t partner_row(uint32_t row)
{
    uint32_t window = 2;
    uint32_t gap = 1;
    while (row / 2 >= window) {
        window *= 2;
        gap = window == 4 ? 1 : 0 - gap;
    }
    const uint32_t step = window == 2 ? 1 : window / 2 + gap;
    return (row * step) & (window - 1);
}

/* A visit of the wandering, which reads row `previous` and updates `row`. */
typedef struct {
    uint32_t previous, row;
    int64_t pass; /* from 1 */
} walk;

SHARED_INLINE walk first_visit(uint32_t rows)
{
    const walk first = {rows - 1, 0, 1};
    return first;
}

/* Odd passes stride up and even ones count down, with a wrap at 64 bits, until they reach row 0. */
SHARED_INLINE walk next_visit(walk w, uint32_t rows)
{
    w.previous = w.row;
    if (w.pass % 2 == 1) {
        w.row += rows / 2 - 1;
        w.row -= w.row < rows ? 0 : rows;
    } else {
        w.row = w.row > 0 ? w.row - 1 : (uint32_t)(UINT64_MAX % rows);
    }
    w.pass += w.row == 0;
    return w;
}

SHARED_INLINE bool is_power_of_two(uint32_t count)
{
    return (count & (count - 1)) == 0;
}
