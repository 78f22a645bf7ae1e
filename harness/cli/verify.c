#include "cli/session.h"

static bool verify(invocation *asked, failure *why)
{
    return session_main(asked, false, why);
}

bool command_verify(int argc, char **argv, failure *why)
{
    static const struct argp_option options[] = {
        {"level", .arg = "LEVEL", .doc = "quick (the default) or full"},
        {"junit", .arg = "FILE", .doc = "write the rows as JUnit XML"},
        {"sanitize", .doc = "also look for stray reads, races and uninitialised memory"},
        {"samples", .arg = "N",
         .doc = "call each variant this many times, not as often as is cheap"},
        SESSION_OPTIONS,
        {0},
    };
    static const struct argp parser = {.options = options,
                                       .args_doc = "[PROBLEM|SUITE] [KEY=VALUES...]",
                                       .doc = "Checks variants on the cases most likely to break "
                                              "them, or on the sizes given." SESSION_KEYS};
    return command_main(parser, argc, argv, verify, why);
}
