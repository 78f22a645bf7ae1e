#include "cli/session.h"

#include <omp.h>
#include <stdlib.h>
#include <unistd.h>

/* OpenMP reads its settings when it is loaded, so pinning its threads takes a fresh start. A user's
 * own choice stands. That includes OMP_PLACES, under which this thread is pinned already, and a
 * fresh start would take its one core for the whole machine. */
static bool pin_threads(failure *why)
{
    if (getenv("OMP_PROC_BIND") || omp_get_proc_bind() != omp_proc_bind_false) {
        return true;
    }
    setenv("OMP_PROC_BIND", "spread", 0);
    execv("/proc/self/exe", command_line);
    return fail_errno(why, "cannot restart with pinned threads");
}

static bool sweep(invocation *asked, failure *why)
{
    return session_main(asked, true, why);
}

bool command_sweep(int argc, char **argv, failure *why)
{
    static const struct argp_option options[] = {
        {"budget", .arg = "SECONDS", .doc = "sampling time for a row (default 0.5)"},
        {"samples", .arg = "N", .doc = "take exactly this many samples of a row"},
        {"resume", .doc = "complete the sweep that is in DIR, or start it"},
        {"any-host", .doc = "resume on another host with the same hardware"},
        {"shard", .arg = "I/N", .doc = "run part I of N, counting from 0"},
        {"dry-run", .doc = "list the rows, and run nothing"},
        SESSION_OPTIONS,
        {0},
    };
    static const struct argp parser = {
        .options = options,
        .args_doc = "PROBLEM|SUITE [KEY=VALUES...] --out DIR",
        .doc = "Checks and times variants, and writes the rows as CSV." SESSION_KEYS};
    return pin_threads(why) && command_main(parser, argc, argv, sweep, why);
}
