/* What verify, sweep and tune share: their options, and the loop over a plan's cases. */
#pragma once

#include "cli/options.h"
#include "plan/shard.h"

/* clang-format off */
#define SESSION_OPTIONS                                                                            \
    {"out", .arg = "DIR", .doc = "write the rows to a new folder of results"},                     \
    {"save", .arg = "DIR", .doc = "save each variant's smallest failing input here"},              \
    {"draws", .arg = "N", .doc = "cases to draw from random ranges (default 100)"},                \
    {"roofline", .arg = "LEAST,MOST",                                                              \
     .doc = "keep draws whose roofline on a nominal GPU is within these seconds"},                 \
    {"max-bytes", .arg = "N", .doc = "keep draws with no larger array"},                           \
    {"timeout", .arg = "SECONDS", .doc = "the longest that one call may take"},                    \
    PLUGIN_OPTION, DEVICE_OPTION, REQUIRE_GPU_OPTION
/* clang-format on */

#define SESSION_KEYS                                                                               \
    "\vA KEY is an axis (see 'assay list'), variant, family, input, seed, threads, cache, or "     \
    "param.NAME for a variant's parameter. "                                                       \
    "VALUES are lists and ranges, such as n=63,64,65 or n=100:1000:100 or n=1024:65536:x2. "       \
    "n=2:65536:random draws sizes log-uniformly, by the seed. "                                    \
    "input=FILE takes the data and the sizes from your own file, and input.B=FILE a second "       \
    "operand."

/* The KEY=VALUES operands from `first` on, and those options that a suite's lines may have too. */
bool session_read_settings(settings *args, const invocation *asked, int first, failure *why);

/* Makes the plan, and lists it or runs it. */
bool session_main(const invocation *asked, bool timed, failure *why);

/* The same, into an empty plan that says what kind of run it is. */
bool session_begin(const invocation *asked, plan *work, failure *why);

bool session_run(const invocation *asked, const plan *work, const shard *part, failure *why);
