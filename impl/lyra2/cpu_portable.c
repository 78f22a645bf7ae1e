/* Two hashes a vector, which any 64-bit CPU has. */
enum { LANES = 2, SHUFFLES_BYTES = 0 };
#define EACH_LANE(f, x) f(0, x), f(1, x)

#include "lyra2/cpu_hash.h"

void lyra2_portable(assay_context *context, const lyra2_job *job)
{
    lyra2_on_threads(context, job, LANES,
                     suits_interleaving(job, LANES) ? hash_interleaved : hash_apart);
}
