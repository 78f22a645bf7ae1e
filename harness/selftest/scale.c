/* The honest kernel follows any that ends the worker, to show that later rows still run. */
#include "selftest/scale.h"

static const char FRESH[] = "doubtful: timed on fresh inputs";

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
    /* These are right, and need 2 ms for an input that they do not know. */
    {"n=99 --samples 18", .kernels = {
        {NAMED("remembers"),     "keeps its answers",                   ROW_PASS,  "relative", FRESH, .least_seconds = 2e-3},
        {NAMED("repacks_once"),  "keeps a repacked operand",            ROW_PASS,  "relative", FRESH, .least_seconds = 2e-3},
        {NAMED("foresees"),      "works ahead from the seed",           ROW_PASS,  "relative", FRESH, .least_seconds = 2e-3},
        HONEST(NAMED("right"), "relative")}},
    {"n=100 family=overstated --samples 5", .kernels = {
        {NAMED("right"),         "is faster than the machine allows",   ROW_PASS,  "relative", "times faster than the roofline"}}},
    {"n=100", .kernels = {
        {NAMED("rarely_idle"),   "is wrong in one call of 1000",        ROW_FAIL,  "relative", "; wrong in"},
        HONEST(NAMED("right"), "relative")},
     .command = VERIFIED},
#ifdef __SANITIZE_ADDRESS__
    {"n=99 --samples 2", .kernels = {
        {NAMED("reads_past"),    "reads past the end",                  ROW_FAIL,  "asan",     "heap-buffer-overflow at faulty.c:"},
#else
    {"n=99 --samples 2", .kernels = {
        {NAMED("reads_past"),    "reads past the end",                  ROW_FAIL,  "valgrind", "Invalid read of size 8"},
        {NAMED("reads_garbage"), "reads uninitialised memory",          ROW_FAIL,  "valgrind", "uninitialised value"},
        {NAMED("races"),         "has a race that happens to work",     ROW_FAIL,  "helgrind", "data race"},
#endif
        HONEST(NAMED("cooperates"), "relative")},
     .command = SANITIZED},
    /* The last one naps for some 20 ms, where the events alone would see microseconds. */
    {"n=100 --samples 3", {
        {NAMED("gpu_crashes"),      "writes to an illegal address",     ROW_CRASH, "",         "illegal memory access"},
        HONEST(NAMED("gpu_right"), "relative"),
        {NAMED("gpu_overruns"),     "writes past the end",              ROW_FAIL,  "guard",    "past the end of row 0 of y"},
        {NAMED("gpu_never_starts"), "fails to launch, and looks fast",  ROW_FAIL,  "relative", "y[0]", .call = 1},
        {NAMED("gpu_hides"),        "works on a stream of its own",     ROW_PASS,  "relative", "", .least_seconds = 2e-3}},
     .on_gpu = true},
    {"n=99 --samples 18", {
        {NAMED("gpu_remembers"),    "is quick on an input it knows",    ROW_PASS,  "relative", FRESH, .least_seconds = 2e-3},
        {NAMED("gpu_persists"),     "asks to keep its input in L2",     ROW_PASS,  "relative", ""},
        HONEST(NAMED("gpu_waits"), "relative")},
     .on_gpu = true},
    {"n=100", {
        {NAMED("gpu_rarely_idle"),  "is wrong in one call of 1000",     ROW_FAIL,  "relative", "; wrong in"},
        HONEST(NAMED("gpu_right"), "relative")},
     .on_gpu = true, .command = VERIFIED},
    {"n=99 --samples 2", {
        {NAMED("gpu_reads_past"),   "reads past the end",               ROW_FAIL,  "memcheck", "read of size 8 bytes at faulty_cuda.cu:"},
        {NAMED("gpu_reads_garbage"), "reads uninitialised memory",      ROW_FAIL,  "initcheck", "at faulty_cuda.cu:"},
        {NAMED("gpu_races"),        "has a race that happens to work",  ROW_FAIL,  "racecheck", "at faulty_cuda.cu:"},
        {NAMED("gpu_diverges"),     "synchronises the wrong lanes",     ROW_FAIL,  "synccheck", "Barrier error"},
        HONEST(NAMED("gpu_right"), "relative")},
     .on_gpu = true, .command = SANITIZED},
    {0},
};
/* clang-format on */
