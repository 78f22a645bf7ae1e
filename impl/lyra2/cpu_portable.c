/* Lyra2 with one hash to a thread at a time. */
#include "core/cpu.h"
#include "lyra2/methods.h"

#include <omp.h>

typedef uint64_t cell[CELL_WORDS];

ALWAYS_INLINE void half_mix(uint64_t *s, int a, int b, int c, int d, int p, int q)
{
    s[a] += s[b];
    s[d] ^= s[a];
    s[d] = s[d] >> p | s[d] << (64 - p);
    s[c] += s[d];
    s[b] ^= s[c];
    s[b] = s[b] >> q | s[b] << (64 - q);
}

static void permute(uint64_t *s, int rounds)
{
    for (int round = 0; round < rounds; round++) {
        UNROLL
        for (int i = 0; i < 8; i++) {
            const int a = i % 4;
            const int slant = i / 4;
            const int b = 4 + (a + slant) % 4;
            const int c = 8 + (a + 2 * slant) % 4;
            const int d = 12 + (a + 3 * slant) % 4;
            half_mix(s, a, b, c, d, 32, 24);
            half_mix(s, a, b, c, d, 16, 63);
        }
    }
}

static void step(uint64_t *s, const cell before, cell partner, cell to, const cell base)
{
    for (int j = 0; j < CELL_WORDS; j++) {
        s[j] ^= before[j] + (partner ? partner[j] : 0);
    }
    permute(s, 1);
    for (int j = 0; j < CELL_WORDS; j++) {
        to[j] = base[j] ^ s[j];
    }
    for (int j = 0; partner && j < CELL_WORDS; j++) {
        partner[(j + 1) % CELL_WORDS] ^= s[j];
    }
}

static void hash_one(const lyra2_job *job, int64_t hash, cell *m)
{
    const int64_t cols = job->of.cols;
    const uint32_t rows = (uint32_t)job->of.rows;
    uint64_t s[STATE_WORDS];
    for (int j = 0; j < STATE_WORDS; j++) {
        s[j] = initial_word(j);
    }
    for (int64_t block = 0; block < job->blocks; block++) {
        for (int j = 0; j < BLOCK_WORDS; j++) {
            const int64_t word = block * job->block_stride + j;
            s[j] ^= own_input(job, hash, word) | common_input(job, word);
        }
        permute(s, FULL_ROUNDS);
    }
    for (int64_t c = 0; c < cols; c++) {
        memcpy(m[cols - 1 - c], s, sizeof(cell));
        permute(s, 1);
    }
    for (uint32_t r = 1; r < rows; r++) {
        for (int64_t c = 0; c < cols; c++) {
            const uint64_t *before = m[(r - 1) * cols + c];
            step(s, before, r > 1 ? m[partner_row(r) * cols + c] : NULL, m[r * cols + cols - 1 - c],
                 before);
        }
    }
    uint32_t p = rows - 1;
    uint32_t r = 0;
    uint32_t u = 0;
    uint64_t selector = 0;
    for (int64_t pass = 1; pass <= job->of.time; pass += r == 0) {
        selector = job->of.version == ASSAY_LYRA2_V3 ? s[selector] % STATE_WORDS : 0;
        u = row_of(s[selector], rows);
        for (int64_t c = 0; c < cols; c++) {
            step(s, m[p * cols + c], m[u * cols + c], m[r * cols + c], m[r * cols + c]);
        }
        p = r;
        r = next_row(r, pass, rows);
    }
    for (int j = 0; j < CELL_WORDS; j++) {
        s[j] ^= m[u * cols][j];
    }
    for (int64_t word = 0; 8 * word < job->of.length; word++) {
        permute(s, word % CELL_WORDS == 0 ? FULL_ROUNDS : 0);
        put_digest(job, hash, word, s[word % CELL_WORDS]);
    }
}

void lyra2_portable(assay_context *context, const lyra2_job *job)
{
    const int64_t bytes = matrix_bytes(job);
    const int threads = (int)smaller(smaller(context_threads(context), job->batch),
                                     larger(MATRIX_BUDGET / bytes, 1));
    uint8_t *matrices = workspace_take(context, ON_HOST, threads * bytes);
    if (!matrices) {
        return;
    }
#pragma omp parallel for num_threads(threads)
    for (int64_t hash = 0; hash < job->batch; hash++) {
        hash_one(job, hash, (cell *)(matrices + omp_get_thread_num() * bytes));
    }
}
