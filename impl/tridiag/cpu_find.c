/* Eigenvalues on the CPU, by the searches of search.h, vectorised over shifts.
 *
 * A task is a run of consecutive eigenvalues. Its unfinished searches are kept packed together, so
 * that each pass counts only at shifts that are needed.
 */
#include "tridiag/cpu_count.h"
#include "tridiag/methods.h"

enum {
    MAX_SEARCHES = 8 * LANES,
    /* With fewer rows, the upkeep of more searches costs more than the passes that they save. */
    JOIN_MIN_ROWS = 256,
};

typedef void counter(sample *samples, const packed_row *rows, int64_t row_count, bool careful);

/* The searches from `first` to `end` have one bracket, and a sample each. */
static void narrow(search *searches, const sample *samples, int first, int end)
{
    for (int i = first, above = first; i < end; i++) {
        while (above < end && samples[above].count <= searches[i].index) {
            above++;
        }
        search_narrow(&searches[i], samples + first, end - first, above - first);
    }
}

static void run_pass(search *searches, int active, const packed_row *rows, int64_t row_count,
                     precision p, counter *count)
{
    sample samples[MAX_SEARCHES];
    int ends[MAX_SEARCHES]; /* for the first search of each bracket, where the next begins */
    for (int first = 0; first < active; first = ends[first]) {
        int end = first + 1;
        while (end < active &&
               same_bracket(&searches[end], searches[first].low.x, searches[first].high.x)) {
            end++;
        }
        for (int i = first; i < end; i++) {
            samples[i].x = search_propose(&searches[i], p, i - first, end - first);
        }
        ends[first] = end;
    }
    for (int i = active; i % LANES != 0; i++) {
        samples[i].x = 0;
    }
    for (int first = 0; first < active; first += LANES) {
        count(samples + first, rows, row_count, p.careful);
    }
    for (int first = 0; first < active; first = ends[first]) {
        narrow(searches, samples, first, ends[first]);
    }
}

static void run_task(const tridiag_job *job, int64_t index, int64_t start, int64_t length,
                     counter *count)
{
    const index_range range = range_of(job, index);
    const precision p = precision_of(job, index);
    const int wanted = (int)larger(0, smaller(length, range.wanted - start));
    /* Lanes that would be idle join in. */
    const bool join = wanted > 0 && wanted <= LANES / 4 && job->t.n >= JOIN_MIN_ROWS;
    int active = join ? LANES : wanted;
    search searches[MAX_SEARCHES];
    for (int i = 0; i < active; i++) {
        searches[i] = search_begin(job, index, range.first + start + i * wanted / active);
    }
    while (active > 0) {
        int kept = 0;
        for (int i = 0; i < active; i++) {
            if (search_is_done(&searches[i], p)) {
                record_value(job, index, searches[i].index - range.first,
                             search_result(&searches[i]));
            } else {
                searches[kept++] = searches[i];
            }
        }
        active = kept;
        run_pass(searches, active, job->rows + index * job->packed_rows, job->packed_rows, p,
                 count);
    }
}

/* Tasks may end in overlapping brackets. A running maximum restores the order, and no value ends up
 * further from its eigenvalue than the worst already was. */
static void sort_and_pad(const tridiag_job *job, int64_t index)
{
    const index_range range = range_of(job, index);
    double highest = -INFINITY;
    for (int64_t i = 0; i < job->capacity; i++) {
        const int64_t at = index * job->capacity + i;
        highest = i < range.wanted ? fmax(highest, real_at(job->values, job->t.type, at)) : NAN;
        set_real(job->values, job->t.type, at, highest);
    }
    record_range(job, index, range);
}

static void find(assay_context *context, const tridiag_job *job, counter *count)
{
    enum { TYPICAL_PASSES = 10, TASKS_A_THREAD = 2 };
    int64_t most = 0;
    for (int64_t index = 0; index < job->t.batch; index++) {
        most = larger(most, range_of(job, index).wanted);
    }
    const int64_t all = most * job->t.batch;
    const int threads =
        cpu_threads_for(context, TYPICAL_PASSES * (double)all * (double)job->packed_rows);
    const int64_t share = threads == 1 ? MAX_SEARCHES : divide_up(all, TASKS_A_THREAD * threads);
    const int64_t length =
        smaller(MAX_SEARCHES, share > LANES / 4 ? round_up(share, LANES) : share);
    const int64_t parts = divide_up(most, length);
#pragma omp parallel num_threads(context_threads(context)) if (threads > 1)
    {
#pragma omp for schedule(dynamic)
        for (int64_t task = 0; task < job->t.batch * parts; task++) {
            run_task(job, task / parts, task % parts * length, length, count);
        }
#pragma omp for
        for (int64_t index = 0; index < job->t.batch; index++) {
            sort_and_pad(job, index);
        }
    }
}

/* The same counts, compiled for each kind of vector. */
#define FINDER(name, attributes)                                                                   \
    attributes static void count_##name(sample *samples, const packed_row *rows,                   \
                                        int64_t row_count, bool careful)                           \
    {                                                                                              \
        if (careful) {                                                                             \
            count_by_pivots(samples, rows, row_count, -DBL_MIN);                                   \
        } else {                                                                                   \
            count_by_minors(samples, rows, row_count);                                             \
        }                                                                                          \
    }                                                                                              \
    void tridiag_find_##name(assay_context *context, const tridiag_job *job)                       \
    {                                                                                              \
        find(context, job, count_##name);                                                          \
    }

FINDER(portable, )
#ifdef __x86_64__
FINDER(avx2, __attribute__((target("avx2"))))
FINDER(avx512, __attribute__((target("avx512f,avx512dq"))))
#endif
