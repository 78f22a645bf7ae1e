#include "cli/session.h"

static bool sweep(invocation *asked, failure *why)
{
    return session_main(asked, true, why);
}

bool command_sweep(int argc, char **argv, failure *why)
{
    static const struct argp_option options[] = {
        {"budget", .arg = "SECONDS", .doc = "sampling time for a row (default 0.5)"},
        {"samples", .arg = "N", .doc = "take exactly this many samples of a row"},
        {"rounds", .arg = "N",
         .doc = "sample each row in this many processes (default 6, or fewer for a large case)"},
        {"energy", .doc = "also measure joules a call, and watts, on the GPU"},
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
    return command_main(parser, argc, argv, sweep, why);
}
