/* Counting the eigenvalues below given shifts, on the CPU. */
#include "tridiag/cpu_count.h"

#include "tridiag/methods.h"

void tridiag_count_cpu(assay_context *context, const tridiag_job *job)
{
    const int64_t parts = divide_up(job->shift_count, LANES);
    const int64_t tasks = job->t.batch * parts;
    const bool shared =
        cpu_threads_for(context, 2.0 * LANES * (double)(tasks - 1) * (double)job->packed_rows) > 1;
#pragma omp parallel for num_threads(context_threads(context)) if (shared)
    for (int64_t task = 0; task < tasks; task++) {
        const int64_t index = task / parts;
        const int64_t first = task % parts * LANES;
        const int64_t used = smaller(LANES, job->shift_count - first);
        sample samples[LANES] = {0};
        for (int lane = 0; lane < used; lane++) {
            samples[lane].x = scaled_shift(&job->facts[index], shift_at(job, first + lane));
        }
        count_by_pivots(samples, first_row(job, index), job->t.n,
                        job->by_value ? -DBL_MIN : DBL_MIN);
        for (int lane = 0; lane < used; lane++) {
            record_count(job, index, first + lane, samples[lane].count);
        }
    }
}
