/* From the command line of verify, sweep or tune to its plan. */
#include "cli/session.h"

#include "support/memory.h"
#include "tune/tuner.h"

#include <stdio.h>

bool session_read_settings(settings *args, const invocation *asked, int first, failure *why)
{
    bool fine = true;
    for (const char *const *key = plan_options; fine && *key; key++) {
        const char *value = option_value(asked, *key + strlen("--"));
        fine = !value || settings_put(args, *key, value, why);
    }
    for (int i = first; fine && i < asked->operand_count; i++) {
        fine = settings_add(args, asked->operands[i], why);
    }
    return fine;
}

static bool check_timed(const invocation *asked, const char *name, const char *target, failure *why)
{
    if (!target) {
        return refuse(why, "%s needs a problem or a suite; 'assay list' shows the problems", name);
    }
    return option_value(asked, "out") || option_value(asked, "dry-run") ||
           refuse(why, "%s needs --out DIR for its results", name);
}

static void print_plan(const plan *work)
{
    for (size_t i = 0; i < work->count; i++) {
        const listed_case *listed = work->listed[i];
        for (const planned_row *row = listed->rows; row < listed->rows + listed->row_count; row++) {
            AUTO_FREE char *args = with_row_args(format_text("%s", listed->args), row);
            printf("%s%s\n", row->too_slow ? "# too slow: " : "", args);
        }
    }
}

bool session_begin(const invocation *asked, plan *work, failure *why)
{
    const char *first = *asked->operands;
    const char *target = first && !is_setting(first) ? first : NULL;
    const char *share = option_value(asked, "shard");
    shard part = {.count = 1};
    CLEANUP(settings_free) settings args = {0};
    bool fine =
        (!share || shard_parse(&part, share, why)) &&
        session_read_settings(&args, asked, target != NULL, why) &&
        (!work->timed || check_timed(asked, work->trials ? "tune" : "sweep", target, why)) &&
        shard_plan(&part, work, &asked->known, target, &args, why) &&
        (!work->trials || tuner_check_plan(work, why));
    if (fine && option_value(asked, "dry-run")) {
        print_plan(work);
    } else if (fine) {
        plan_allow_repeats(work);
        fine = plan_compile(work, why) && session_run(asked, work, &part, why);
    }
    return fine;
}

bool session_main(const invocation *asked, bool timed, failure *why)
{
    CLEANUP(plan_free)
    plan work = {.timed = timed,
                 .energy = option_value(asked, "energy"),
                 .list_only = option_value(asked, "dry-run")};
    return session_begin(asked, &work, why);
}
