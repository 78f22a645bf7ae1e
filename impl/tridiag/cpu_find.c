/* Eigenvalues on the CPU: dividing them into tasks, and putting the results in order.
 *
 * A task is a run of consecutive eigenvalues, for cpu_search.h. The blocks of a matrix that splits
 * are solved apart, and small matrices and blocks as in cpu_small.h.
 */
#include "tridiag/cpu_blocks.h"
#include "tridiag/cpu_search.h"
#include "tridiag/cpu_small.h"
#include "tridiag/methods.h"

typedef void small_solver(double *values, const small_task *tasks, int count);

/* What a call's tasks share. A matrix that is worth splitting has a block for each row, and all its
 * eigenvalues are found, each in the place of a row of its block. */
typedef struct {
    const tridiag_job *job;
    counter *count;
    small_solver *solve_small;
    row_block *blocks; /* NULL if none may be split */
    double *unsorted, *spare;
} finder;

static void run_whole_task(const finder *f, int64_t index, int64_t start, int64_t length)
{
    const index_range range = range_of(f->job, index);
    const int wanted = (int)larger(0, smaller(length, range.wanted - start));
    double values[MAX_SEARCHES];
    search_block(values, f->count, f->job, index, (row_block){0, (int32_t)f->job->t.n},
                 range.first + start, wanted);
    for (int i = 0; i < wanted; i++) {
        record_value(f->job, index, start + i, values[i]);
    }
}

/* The small blocks go in order of size, so that the lanes of a group are about as long. */
static void run_split_task(const finder *f, int64_t index, int64_t start, int64_t length)
{
    const tridiag_job *job = f->job;
    const int64_t end = smaller(start + length, job->t.n);
    const packed_row *rows = first_row(job, index);
    const row_block *blocks = f->blocks + index * job->t.n;
    double *values = f->unsorted + index * job->t.n;
    small_task tasks[MAX_SEARCHES];
    int count = 0;
    for (int64_t row = start; row < end; row++) {
        const row_block block = blocks[row];
        if (block.size == 1) {
            values[row] = rows[row].d;
        } else if (block.size > SMALL_ROWS && (row == start || row == block.start)) {
            search_block(values + row, f->count, job, index, block, row - block.start,
                         (int)(smaller(block.start + block.size, end) - row));
        }
    }
    for (int most = 2; most <= SMALL_ROWS; most *= 2) {
        for (int64_t row = start; row < end; row++) {
            const row_block block = blocks[row];
            if (block.size > most / 2 && block.size <= most) {
                tasks[count++] =
                    (small_task){rows + block.start, block.size, (int)(row - block.start),
                                 job->facts[index].tolerance};
            }
        }
    }
    for (int first = 0; first < count; first += LANES) {
        double found[LANES];
        const int lanes = (int)smaller(LANES, count - first);
        f->solve_small(found, tasks + first, lanes);
        for (int i = 0; i < lanes; i++) {
            values[tasks[first + i].rows - rows + tasks[first + i].index] = found[i];
        }
    }
}

/* The lanes take consecutive places of the output, whichever matrices those belong to. */
static void run_small_task(const finder *f, int64_t first)
{
    const tridiag_job *job = f->job;
    small_task tasks[LANES];
    int64_t indices[LANES];
    int64_t positions[LANES];
    int count = 0;
    int64_t index = first / job->capacity;
    int64_t position = first % job->capacity;
    for (int lane = 0; lane < LANES && index < job->t.batch; lane++) {
        const index_range range = range_of(job, index);
        if (position < range.wanted) {
            indices[count] = index;
            positions[count] = position;
            tasks[count++] =
                (small_task){first_row(job, index), (int)job->t.n, (int)(range.first + position),
                             job->facts[index].tolerance};
        }
        position = position + 1 < job->capacity ? position + 1 : 0;
        index += position == 0;
    }
    double found[LANES];
    if (count > 0) {
        f->solve_small(found, tasks, count);
    }
    for (int i = 0; i < count; i++) {
        record_value(job, indices[i], positions[i], found[i]);
    }
}

/* Tasks may end in overlapping brackets. A running maximum restores the order, and no value ends up
 * further from its eigenvalue than the worst already was. */
static void sort_and_pad(const finder *f, int64_t index)
{
    const tridiag_job *job = f->job;
    const index_range range = range_of(job, index);
    if (job->facts[index].is_split) {
        const double *values =
            merge_sort(f->unsorted + index * job->t.n, f->spare + index * job->t.n, job->t.n);
        for (int64_t i = 0; i < range.wanted; i++) {
            record_value(job, index, i, values[range.first + i]);
        }
    }
    double highest = -INFINITY;
    for (int64_t i = 0; i < job->capacity; i++) {
        const int64_t at = index * job->capacity + i;
        highest = i < range.wanted ? higher(highest, real_at(job->values, job->t.type, at)) : NAN;
        set_real(job->values, job->t.type, at, highest);
    }
    record_range(job, index, range);
}

static void split_matrices(assay_context *context, finder *f, int threads)
{
    const tridiag_job *job = f->job;
    const int64_t n = job->t.n;
    const int64_t rows = job->t.batch * n;
    if (n <= SMALL_ROWS || !wants_enough_to_split(job)) {
        return;
    }
    f->blocks = workspace_take(context, ON_HOST, rows * (int64_t)sizeof(row_block));
    f->unsorted = workspace_take(context, ON_HOST, rows * (int64_t)sizeof(double));
    f->spare = workspace_take(context, ON_HOST, rows * (int64_t)sizeof(double));
    if (failed(context)) {
        return;
    }
#pragma omp parallel for num_threads(context_threads(context)) if (threads > 1 && job->t.batch > 1)
    for (int64_t index = 0; index < job->t.batch; index++) {
        matrix_facts *facts = &job->facts[index];
        facts->is_split =
            facts->finite && !facts->careful &&
            mark_blocks(f->blocks + index * n, first_row(job, index), n, facts->tolerance) <
                (double)range_of(job, index).wanted * (double)n;
    }
}

static void find(assay_context *context, finder f)
{
    enum { TYPICAL_PASSES = 10, TASKS_A_THREAD = 2 };
    const tridiag_job *job = f.job;
    const bool is_small = job->t.n <= SMALL_ROWS && job->tolerance == 0;
    int64_t most = 0;
    for (int64_t index = 0; index < job->t.batch; index++) {
        most = larger(most, range_of(job, index).wanted);
    }
    const int64_t all = most * job->t.batch;
    const int threads =
        cpu_threads_for(context, TYPICAL_PASSES * (double)all * (double)job->packed_rows);
    split_matrices(context, &f, threads);
    if (failed(context)) {
        return;
    }
    const int64_t share = threads == 1 ? MAX_SEARCHES : divide_up(all, TASKS_A_THREAD * threads);
    const int64_t length =
        smaller(MAX_SEARCHES, share > LANES / 4 ? round_up(share, LANES) : share);
    const int64_t parts = divide_up(f.blocks ? job->t.n : most, length);
    const int64_t tasks =
        is_small ? divide_up(job->t.batch * job->capacity, LANES) : job->t.batch * parts;
#pragma omp parallel num_threads(context_threads(context)) if (threads > 1)
    {
#pragma omp for schedule(dynamic)
        for (int64_t task = 0; task < tasks; task++) {
            if (is_small) {
                run_small_task(&f, task * LANES);
            } else {
                (f.blocks && job->facts[task / parts].is_split ? run_split_task : run_whole_task)(
                    &f, task / parts, task % parts * length, length);
            }
        }
#pragma omp for
        for (int64_t index = 0; index < job->t.batch; index++) {
            sort_and_pad(&f, index);
        }
    }
}

/* The same counts, compiled for each kind of vector. */
// NOLINTBEGIN(bugprone-macro-parentheses): attributes take none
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
    attributes static void solve_small_##name(double *values, const small_task *tasks, int count)  \
    {                                                                                              \
        solve_small(values, tasks, count);                                                         \
    }                                                                                              \
    void tridiag_find_##name(assay_context *context, const tridiag_job *job)                       \
    {                                                                                              \
        find(context, (finder){job, count_##name, .solve_small = solve_small_##name});             \
    }
// NOLINTEND(bugprone-macro-parentheses)

FINDER(portable, )
#ifdef __x86_64__
FINDER(avx2, __attribute__((target("avx2,fma"))))
FINDER(avx512, __attribute__((target("avx512f,avx512dq"))))
#endif
