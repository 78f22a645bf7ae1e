/* A plan depends on the machine: its cores set the default `threads`, and so which rows are too
 * slow or come up twice. The split is therefore made on a second plan, for a nominal machine, and
 * carried over by the cases' arguments. */
#include "plan/shard.h"

#include "support/memory.h"

#include <math.h>
#include <omp.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <zlib.h>

enum { NOMINAL_THREADS = 16 };
static const double NOMINAL_MEMORY = 128e9;

/* A case, with the rows of every line that names it. */
typedef struct {
    char *args;
    double cost; /* in whole microseconds, so that the order of a sum does not matter */
    int owner;
} shard_case;

typedef struct {
    shard_case *cases; /* by their arguments */
    size_t count;
} split;

bool shard_parse(shard *part, const char *text, failure *why)
{
    AUTO_FREE char *copy = format_text("%s", text);
    char *second = copy;
    int64_t index = 0;
    int64_t count = 0;
    const bool fine = parse_integer(strsep(&second, "/"), &index) && second &&
                      parse_integer(second, &count) && index >= 0 && index < count &&
                      count <= MAX_SHARDS;
    *part = (shard){.index = (int)index, .count = (int)count};
    return fine || refuse(why, "--shard %.100s is not I/N, with I from 0 to N-1 and N at most %d",
                          text, MAX_SHARDS);
}

double case_cost(const plan *work, const planned_case *planned)
{
    enum { CALLS = 4 };
    const double setup_seconds = 0.01;
    const double bytes_a_second = 2e8;
    double cost =
        setup_seconds + fmin(case_bytes(&planned->test_case), NOMINAL_MEMORY) / bytes_a_second;
    for (const planned_row *row = planned->rows; row < planned->rows + planned->row_count; row++) {
        if (!row->too_slow) {
            cost += CALLS * case_estimate(&planned->test_case, row->variant, row->threads) +
                    (work->timed ? planned->limits.budget / 2 : 0);
        }
    }
    return cost;
}

static int by_args(const void *a, const void *b)
{
    return strcmp(((const shard_case *)a)->args, ((const shard_case *)b)->args);
}

static int costliest_first(const void *a, const void *b)
{
    const double difference = ((const shard_case *)b)->cost - ((const shard_case *)a)->cost;
    return difference != 0 ? (difference > 0) - (difference < 0) : by_args(a, b);
}

static split distinct_cases(const plan *work)
{
    shard_case *cases = allocate(work->count, sizeof *cases);
    for (size_t i = 0; i < work->count; i++) {
        cases[i].args = case_args(&work->cases[i].test_case);
        cases[i].cost = round(1e6 * case_cost(work, &work->cases[i]));
    }
    qsort(cases, work->count, sizeof *cases, by_args);
    size_t count = 0;
    for (size_t i = 0; i < work->count; i++) {
        if (count > 0 && by_args(&cases[count - 1], &cases[i]) == 0) {
            cases[count - 1].cost += cases[i].cost;
            free(cases[i].args);
        } else {
            cases[count++] = cases[i];
        }
    }
    return (split){cases, count};
}

/* Each case, from the costliest down, goes to the shard that has least so far. */
static void assign_shards(split *whole, int shards)
{
    AUTO_FREE double *loads = allocate((size_t)shards, sizeof *loads);
    qsort(whole->cases, whole->count, sizeof *whole->cases, costliest_first);
    for (shard_case *p = whole->cases; p < whole->cases + whole->count; p++) {
        for (int i = 1; i < shards; i++) {
            p->owner = loads[i] < loads[p->owner] ? i : p->owner;
        }
        loads[p->owner] += p->cost;
    }
    qsort(whole->cases, whole->count, sizeof *whole->cases, by_args);
}

static int owner_of(const split *whole, const planned_case *planned)
{
    AUTO_FREE char *args = case_args(&planned->test_case);
    const shard_case wanted = {.args = args};
    const shard_case *found = bsearch(&wanted, whole->cases, whole->count, sizeof wanted, by_args);
    return found ? found->owner : 0;
}

static uLong checksum_of_tuning(const plan *work)
{
    uLong checksum = (uLong)work->trials << 1;
    for (size_t i = 0; i < work->space_count; i++) {
        const param_space *space = work->spaces[i];
        for (const param_range *p = space->params; p < space->params + space->count; p++) {
            for (const param_choice *c = p->choices; c < p->choices + p->count; c++) {
                checksum =
                    crc32_z(checksum, (const Bytef *)c->value.text, strlen(c->value.text) + 1);
            }
        }
    }
    return checksum;
}

static unsigned long checksum_of(const plan *work, const split *whole)
{
    uLong checksum = checksum_of_tuning(work) ^ work->timed;
    for (const planned_case *planned = work->cases; planned < work->cases + work->count;
         planned++) {
        const sampling limits = planned->limits;
        const int owner = whole ? owner_of(whole, planned) : 0;
        const listed_case *listed = work->listed[planned - work->cases];
        for (size_t i = 0; i < planned->row_count; i++) {
            AUTO_FREE char *args =
                with_row_args(format_text("%s", listed->args), &planned->rows[i]);
            AUTO_FREE char *line = format_text(
                "%s %d %a %a %d %d %d %d\n", args, planned->rows[i].too_slow, limits.budget,
                limits.timeout, limits.samples, limits.rounds, work->energy, owner);
            checksum = crc32_z(checksum, (const Bytef *)line, strlen(line));
        }
    }
    return checksum;
}

static void keep_part(plan *work, const split *whole, int index)
{
    size_t kept = 0;
    for (size_t i = 0; i < work->count; i++) {
        if (owner_of(whole, &work->cases[i]) == index) {
            work->listed[kept] = work->listed[i];
            work->cases[kept++] = work->cases[i];
        } else {
            free(work->listed[i]->args);
            free(work->listed[i]);
        }
    }
    work->count = kept;
}

static bool is_stream(const char *target)
{
    struct stat status;
    return strcmp(target, "-") == 0 || (stat(target, &status) == 0 && S_ISFIFO(status.st_mode));
}

bool shard_plan(shard *part, plan *to, const catalog *known, const char *target,
                const settings *args, failure *why)
{
    to->list_only = to->list_only && part->count == 1; /* a split needs the whole cases */
    if (!plan_add(to, known, target, args, why)) {
        return false;
    }
    if (part->count == 1) {
        part->checksum = to->list_only ? 0 : checksum_of(to, NULL);
        return true;
    }
    if (is_stream(target)) {
        return refuse(why, "--shard needs the suite in a file, not in a pipe");
    }
    const int threads = omp_get_max_threads();
    omp_set_num_threads(NOMINAL_THREADS);
    CLEANUP(plan_free) plan nominal = {.timed = to->timed};
    const bool fine = plan_add(&nominal, known, target, args, why);
    split whole = distinct_cases(&nominal);
    omp_set_num_threads(threads);

    assign_shards(&whole, part->count);
    part->checksum = checksum_of(&nominal, &whole);
    keep_part(to, &whole, part->index);
    for (size_t i = 0; i < whole.count; i++) {
        free(whole.cases[i].args);
    }
    free(whole.cases);
    return fine;
}
