#include "cli/selftest_check.h"

#include "cli/session.h"
#include "engine/rounds.h"
#include "selftest/mutants.h"
#include "support/memory.h"

#include <stdio.h>

const char *grade_name(grade found)
{
    static const char *const names[GRADES] = {"caught", "passed", "skipped", "MISSED", "WRONG"};
    return names[found];
}

typedef struct {
    mutant mutants[MAX_MUTANTS];
    planned_row rows[MAX_MUTANTS];
} mutant_case;

/* A check that crashes or hangs has not judged the answer. */
static grade grade_of(const mutant *which, const outcome *row)
{
    switch (row->status) {
    case ROW_PASS:
        return which->change ? MISSED : PASSED;
    case ROW_FAIL:
        return which->change && row->calls == 1 ? CAUGHT : WRONG;
    case ROW_SKIP:
        return which->change ? SKIPPED : WRONG;
    default:
        return WRONG;
    }
}

static void print_row(grade found, const mutant *which, const outcome *row)
{
    AUTO_FREE char *fault = mutant_describe(which);
    printf("  %-7s %-12s %-38s ", grade_name(found), which->variant.name, fault);
    if (found != SKIPPED && found != WRONG) {
        const assay_named_error worst = verdict_fault(&row->verdict);
        printf("%s %.3g, bound %.3g\n", worst.name, worst.error, worst.bound);
    } else {
        puts(row->verdict.note);
    }
}

static bool grade_cases(worker *w, const mutant_case *cases, failure *why)
{
    int counts[GRADES] = {0};
    for (size_t i = 0; i < w->plan->count; i++) {
        AUTO_FREE char *args = case_args(&w->plan->cases[i].test_case);
        puts(args);
        AUTO_FREE outcome *rows = rounds_run_case(w, i, why);
        if (!rows) {
            return false;
        }
        for (size_t r = 0; r < w->plan->cases[i].row_count && (!r || rows->status == ROW_PASS);
             r++) {
            const grade found = grade_of(&cases[i].mutants[r], &rows[r]);
            counts[found]++;
            print_row(found, &cases[i].mutants[r], &rows[r]);
        }
    }
    printf("%d wrong answers caught, %d missed, %d skipped\n", counts[CAUGHT], counts[MISSED],
           counts[SKIPPED]);
    if (counts[MISSED] + counts[WRONG] > 0) {
        return fail(why, EXIT_CHECK_FAILED, "%d slipped through, and %d could not be judged",
                    counts[MISSED], counts[WRONG]);
    }
    return counts[CAUGHT] > 0 || refuse(why, "these cases have no answer that could be spoilt");
}

static bool plan_cases(plan *to, const invocation *asked, failure *why)
{
    CLEANUP(settings_free) settings args = {0};
    const bool fine = session_read_settings(&args, asked, 1, why);
    if (fine && file_cache_combinations(&args) > 0) {
        return refuse(why, "selftest needs generated inputs; give family= in place of input=");
    }
    return fine && plan_add(to, &asked->known, *asked->operands, &args, why);
}

bool selftest_check(const invocation *asked, failure *why)
{
    /* As for a sweep, no size means the default case and not the list of edge cases. */
    CLEANUP(plan_free) plan originals = {.timed = true};
    if (!plan_cases(&originals, asked, why)) {
        return false;
    }
    AUTO_FREE mutant_case *cases = allocate(originals.count, sizeof *cases);
    AUTO_FREE planned_case *mutated = allocate(originals.count, sizeof *mutated);
    for (size_t i = 0; i < originals.count; i++) {
        mutated[i] = originals.cases[i];
        mutated[i].rows = cases[i].rows;
        mutated[i].row_count = mutants_of(cases[i].mutants, &originals.cases[i]);
        for (size_t r = 0; r < mutated[i].row_count; r++) {
            cases[i].rows[r] = default_row(&cases[i].mutants[r].variant);
        }
    }
    const plan work = {.cases = mutated, .count = originals.count};
    worker w;
    const bool fine = worker_open(&w, &work, why) && require_gpu(asked, &w.shared->machine, why) &&
                      grade_cases(&w, cases, why);
    worker_close(&w);
    return fine;
}
