/* What verify and sweep share: their options, and the loop over a plan's cases. */
#pragma once

#include "cli/commands.h"
#include "plan/shard.h"

enum {
    OPTION_PLUGIN = 256,
    OPTION_TIMEOUT,
    OPTION_REQUIRE_GPU,
    OPTION_OUT,
    OPTION_LEVEL,
    OPTION_JUNIT,
    OPTION_BUDGET,
    OPTION_SAMPLES,
    OPTION_DRAWS,
    OPTION_ROOFLINE,
    OPTION_MAX_BYTES,
    OPTION_DRY_RUN,
    OPTION_RESUME,
    OPTION_ANY_HOST,
    OPTION_SHARD,
    OPTION_SAVE,
};

#define SESSION_OPTIONS                                                                            \
    {"out", OPTION_OUT, "DIR", .doc = "write the rows to a new folder of results"},                \
        {"plugin", OPTION_PLUGIN, "FILE", .doc = "load variants or problems from a module"},       \
        {"save", OPTION_SAVE, "DIR", .doc = "save each variant's smallest failing input here"},    \
        {"draws", OPTION_DRAWS, "N", .doc = "cases to draw from random ranges (default 100)"},     \
        {"roofline", OPTION_ROOFLINE, "LEAST,MOST",                                                \
         .doc = "keep draws whose roofline on a nominal GPU is within these seconds"},             \
        {"max-bytes", OPTION_MAX_BYTES, "N", .doc = "keep draws with no larger array"},            \
        {"timeout", OPTION_TIMEOUT, "SECONDS", .doc = "the longest that one call may take"},       \
    {                                                                                              \
        "require-gpu", OPTION_REQUIRE_GPU, .doc = "fail rather than skip if there is no GPU"       \
    }

#define SESSION_KEYS                                                                               \
    "\vA KEY is an axis (see 'assay list'), variant, family, input, seed, threads or cache. "      \
    "VALUES are lists and ranges, such as n=63,64,65 or n=100:1000:100 or n=1024:65536:x2. "       \
    "n=2:65536:random draws sizes log-uniformly, by the seed. "                                    \
    "input=FILE takes the data and the sizes from your own file, and input.B=FILE a second "       \
    "operand."

typedef struct {
    bool timed, require_gpu, dry_run, resume, any_host;
    shard part;
    const char *out, *junit, *save;
    const char *target; /* a problem or a suite; may be NULL */
    char **plugins;
    size_t plugin_count;
    settings args;
} session;

/* Parses the command line with these options, and runs the plan. */
bool session_main(struct argp parser, bool timed, int argc, char **argv, failure *why);

bool session_run(const session *asked, const catalog *known, const plan *work, failure *why);
