/* The honest kernel follows any that ends the worker, to show that later rows still run. */
#include "selftest/scale.h"

/* clang-format off */
const selftest_case scale_selftest[] = {
    {"n=100 --samples 8 --rounds 1", .kernels = {
        {NAMED("crashes"),       "crashes",                             ROW_CRASH, "",         "Aborted"},
        HONEST(NAMED("right"), "relative"),
        {NAMED("idle"),          "writes nothing, after a right one",   ROW_FAIL,  "relative", "y[0]: expected 0.2, found -nan", .call = 1},
        {NAMED("not_a_number"),  "returns a NaN",                       ROW_FAIL,  "relative", "y[0]: expected 0.2, found nan"},
        {NAMED("overruns"),      "writes past the end",                 ROW_FAIL,  "guard",    "past the end of row 0 of y"},
        {NAMED("underruns"),     "writes before the start",             ROW_FAIL,  "guard",    "just outside y"},
        {NAMED("changes_input"), "changes its input",                   ROW_FAIL,  "guard",    "changed row 0 of its input x"},
        {NAMED("caches"),        "returns its previous result",         ROW_FAIL,  "relative", "on a fresh input"},
        {NAMED("only_once"),     "is right only on its first call",     ROW_FAIL,  "relative", "y[0]", .call = 2},
        {NAMED("tires"),         "does nothing in one timed call",      ROW_FAIL,  "relative", "y[0]", .call = 6},
        {NAMED("gives_up"),      "fails to launch, and says so",        ROW_FAIL,  "",         "cannot launch"}}},
    {"n=100", .kernels = {
        HONEST(NAMED("in_place"), "relative"),
        {NAMED("overruns_input"), "works in place, and past the end",   ROW_FAIL,  "guard",    "past the end of row 0 of x"}}},
    {"n=10 --timeout 1", .kernels = {
        {NAMED("hangs"),         "hangs",                               ROW_TIMEOUT, "",       "no answer within 1 s"},
        HONEST(NAMED("right"), "relative")}},
    {"n=10 family=endless --timeout 0.1", .kernels = {
        {NAMED("right"),         "has a generator that hangs",          ROW_TIMEOUT, "",       "while making or checking the case"}}},
    /* The last one naps for some 20 ms, where the events alone would see microseconds. */
    {"n=100 --samples 3", {
        {NAMED("gpu_crashes"),      "writes to an illegal address",     ROW_CRASH, "",         "illegal memory access"},
        HONEST(NAMED("gpu_right"), "relative"),
        {NAMED("gpu_overruns"),     "writes past the end",              ROW_FAIL,  "guard",    "past the end of row 0 of y"},
        {NAMED("gpu_never_starts"), "fails to launch, and looks fast",  ROW_FAIL,  "relative", "y[0]", .call = 1},
        {NAMED("gpu_hides"),        "works on a stream of its own",     ROW_PASS,  "relative", "", .least_seconds = 2e-3}},
     .on_gpu = true},
    {0},
};
/* clang-format on */
