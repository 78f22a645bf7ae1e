/* Four hashes a vector. */
enum { LANES = 4, SHUFFLES_BYTES = 1 };
#define EACH_LANE(f, x) f(0, x), f(1, x), f(2, x), f(3, x)

#include "lyra2/cpu_hash.h"

void lyra2_avx2(assay_context *context, const lyra2_job *job)
{
    lyra2_on_threads(context, job, LANES,
                     suits_interleaving(job, LANES) ? hash_interleaved : hash_apart);
}
