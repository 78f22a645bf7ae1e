/* Packing matrices on the CPU. */
#include "core/cpu.h"
#include "tridiag/methods.h"
#include "tridiag/pack.h"

void tridiag_pack_cpu(assay_context *context, const tridiag_job *job)
{
    const bool shared =
        cpu_threads_for(context, 50.0 * (double)((job->t.batch - 1) * job->t.n)) > 1;
#pragma omp parallel for num_threads(context_threads(context)) if (shared)
    for (int64_t index = 0; index < job->t.batch; index++) {
        pack_matrix(job, index);
    }
}
