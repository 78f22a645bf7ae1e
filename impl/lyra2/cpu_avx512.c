/* Eight hashes a vector. AVX-512 rotates words, and holds the state in half of its registers. */
enum { LANES = 8, SHUFFLES_BYTES = 0 };
#define EACH_LANE(f, x) f(0, x), f(1, x), f(2, x), f(3, x), f(4, x), f(5, x), f(6, x), f(7, x)

#include "lyra2/cpu_hash.h"

void lyra2_avx512(assay_context *context, const lyra2_job *job)
{
    /* Eight lanes do not divide a cell, and eight matrices apart crowd the cache. */
    if (suits_interleaving(job, LANES)) {
        lyra2_on_threads(context, job, LANES, hash_interleaved);
    } else {
        lyra2_avx2(context, job);
    }
}
