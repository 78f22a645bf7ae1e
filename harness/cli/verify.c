#include "cli/session.h"

bool command_verify(int argc, char **argv, failure *why)
{
    static const struct argp_option options[] = {
        {"level", OPTION_LEVEL, "LEVEL", .doc = "quick (the default) or full"},
        {"junit", OPTION_JUNIT, "FILE", .doc = "write the rows as JUnit XML"},
        {"samples", OPTION_SAMPLES, "N", .doc = "call each variant this many times (default 2)"},
        SESSION_OPTIONS,
        {0},
    };
    static const struct argp parser = {.options = options,
                                       .args_doc = "[PROBLEM|SUITE] [KEY=VALUES...]",
                                       .doc = "Checks variants on the cases most likely to break "
                                              "them, or on the sizes given." SESSION_KEYS};
    return session_main(parser, false, argc, argv, why);
}
