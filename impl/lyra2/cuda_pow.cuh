/* The two ends of the proof of work, which is one pass over 4 × 4 cells with 32 bytes each of
 * password, salt and digest. */
#pragma once

#include "lyra2/cuda_sponge.cuh"

enum { POW_ROWS = 4, POW_COLS = 4, POW_BYTES = 32, POW_BLOCKS = 2 };

using word_pair = ulonglong2;

static inline bool suits_pairs(const void *data, int64_t length, int64_t stride)
{
    return length == POW_BYTES && is_aligned(data, sizeof(word_pair)) &&
           stride % sizeof(word_pair) == 0;
}

static inline bool is_proof_of_work(const lyra2_job *job)
{
    const assay_lyra2_parameters shape = job->shape;
    return shape.time == 1 && shape.rows == POW_ROWS && shape.cols == POW_COLS &&
           suits_pairs(job->passwords.data, job->passwords.length, job->passwords.stride) &&
           suits_pairs(job->salts.data, job->salts.length, job->salts.stride) &&
           suits_pairs(job->digests, shape.length, shape.length);
}

DEVICE void load_string(uint64_t *words, assay_strings strings, int64_t hash)
{
    const auto *pairs = reinterpret_cast<const word_pair *>(
        static_cast<const uint8_t *>(strings.data) + hash * strings.stride);
#pragma unroll
    for (int i = 0; i < 2; i++) {
        const word_pair pair = pairs[i];
        words[2 * i] = pair.x;
        words[2 * i + 1] = pair.y;
    }
}

/* A sponge that has taken in the password and salt, and has yet to be permuted. */
DEVICE sponge pow_load(const lyra2_job &job, int64_t hash)
{
    sponge s = fresh_sponge();
    load_string(s.word, job.passwords, hash);
    load_string(s.word + POW_BYTES / 8, job.salts, hash);
    return s;
}

/* The second block is the ending, which version 1 steps over. */
DEVICE void pow_absorb(sponge &s, const lyra2_job &job)
{
    ROLLED
    for (int block = 1; block <= POW_BLOCKS; block++) {
        permute_fully(s);
        if (block < POW_BLOCKS && job.shape.version != ASSAY_LYRA2_V1) {
#pragma unroll
            for (int j = 0; j < BLOCK_WORDS; j++) {
                s.word[j] ^= job.ending[j];
            }
        }
    }
}

DEVICE void pow_store(const sponge &s, const lyra2_job &job, int64_t hash)
{
    word_pair *digest = reinterpret_cast<word_pair *>(job.digests + hash * POW_BYTES);
    digest[0] = {s.word[0], s.word[1]};
    digest[1] = {s.word[2], s.word[3]};
}
