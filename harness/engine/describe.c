#include "engine/describe.h"

#include "device/limits.h"
#include "device/measure.h"

#include <math.h>
#include <omp.h>

/* A count beyond the cores may do no better than the cores, so that count is measured too. */
static void measure_thread_counts(machine *here, const plan *work)
{
    const int cores = omp_get_num_procs();
    bool wanted[MAX_THREADS + 1] = {0};
    for (size_t i = 0; i < work->count; i++) {
        for (size_t r = 0; r < work->cases[i].row_count; r++) {
            const int threads = (int)fmin(work->cases[i].rows[r].threads, MAX_THREADS);
            wanted[threads] = wanted[(int)fmin(threads, cores)] = true;
        }
    }
    for (int threads = 2; threads <= MAX_THREADS && threads <= limits_most_threads(); threads++) {
        if (wanted[threads]) {
            machine_measure_threads(here, threads);
        }
    }
}

static void measure_own_ceilings(machine *here, const plan *work)
{
    for (const planned_case *c = work->cases; c < work->cases + work->count; c++) {
        FOR_EACH (assay_ceiling, own, APPENDED(c->test_case.problem, ceilings)) {
            for (const planned_row *row = c->rows; row < c->rows + c->row_count; row++) {
                const bool on_gpu = variant_device(row->variant) == ASSAY_MEMORY_CUDA;
                machine_measure_own(here, own, on_gpu ? 0 : row->threads);
            }
        }
    }
}

void describe_machine(machine *here, const plan *work)
{
    machine_describe(here, work->timed);
    if (work->timed) {
        measure_thread_counts(here, work);
        measure_own_ceilings(here, work);
    }
}
