/* Each scene has an honest kernel, which must pass the same check. It follows any that takes the
 * worker down, and so shows that later rows still run. */
#include "selftest/scenes.h"

#define HONEST(variant, check)                                                                     \
    {                                                                                              \
        variant, NULL, ROW_PASS, check, ""                                                         \
    }

/* clang-format off */
const scene scenes[] = {
    {"scale", "n=100 --samples 8", {
        {"crashes",       "crashes",                             ROW_CRASH, "",         "Aborted"},
        HONEST("right", "relative"),
        {"idle",          "writes nothing, after a right one",   ROW_FAIL,  "relative", "y[0]: expected 0.2, found -nan", .call = 1},
        {"not_a_number",  "returns a NaN",                       ROW_FAIL,  "relative", "y[0]: expected 0.2, found nan"},
        {"overruns",      "writes past the end",                 ROW_FAIL,  "guard",    "past the end of row 0 of y"},
        {"underruns",     "writes before the start",             ROW_FAIL,  "guard",    "just outside y"},
        {"changes_input", "changes its input",                   ROW_FAIL,  "guard",    "changed row 0 of its input x"},
        {"caches",        "returns its previous result",         ROW_FAIL,  "relative", "found 0.2", .call = 2},
        {"only_once",     "is right only on its first call",     ROW_FAIL,  "relative", "y[0]", .call = 2},
        {"tires",         "does nothing in one timed call",      ROW_FAIL,  "relative", "y[0]", .call = 6},
        {"gives_up",      "fails to launch, and says so",        ROW_FAIL,  "",         "cannot launch"}}},
    {"scale", "n=100", {
        HONEST("in_place", "relative"),
        {"overruns_input", "works in place, and past the end",   ROW_FAIL,  "guard",    "past the end of row 0 of x"}}},
    {"scale", "n=10 --timeout 1", {
        {"hangs",         "hangs",                               ROW_TIMEOUT, "",       "no answer within 1 s"},
        HONEST("right", "relative")}},

    {"gf2-mul", "n=60", {
        HONEST("cpu", "flint"),
        {"last_bit",      "gets the last bit wrong",             ROW_FAIL, "flint",       "C[59][59]"},
        {"padding_bit",   "writes into a padding bit",           ROW_FAIL, "guard",       "past the end of row 59 of C"}}},
    {"gf2-mul", "n=4096", {
        HONEST("cpu", "freivalds"),
        {"last_bit",      "gets the last bit wrong",             ROW_FAIL, "freivalds",   "C[4095][4095]"}}},
    {"gf256-mul", "n=20", {
        HONEST("cpu", "flint"),
        {"wrong_poly",    "works modulo 0x11B, not 0x11D",       ROW_FAIL, "flint",       "C[0][0]"}}},
    {"gf256-mul", "n=600", {
        HONEST("cpu", "freivalds"),
        {"wrong_poly",    "works modulo 0x11B, not 0x11D",       ROW_FAIL, "freivalds",   "C[0][0]"}}},

    {"gf2-rref", "n=64 op=rank family=full-rank", {
        HONEST("cpu", "flint"),
        {"low_rank",      "overlooks the last row",              ROW_FAIL, "flint",       "rank[0][0]: expected 64, found 63"}}},
    {"gf2-rref", "n=2048 op=rank family=full-rank", {
        HONEST("cpu", "planted"),
        {"low_rank",      "overlooks the last row",              ROW_FAIL, "planted",     "rank[0][0]: expected 2048, found 2047"}}},
    {"gf2-rref", "n=2048", {
        HONEST("cpu", "planted"),
        {"unreduced",     "leaves an entry above a pivot",       ROW_FAIL, "planted",     "R[0][1]: expected 0, found 1"}}},
    {"gf2-rref", "n=2048 op=inverse", {
        HONEST("cpu", "freivalds"),
        {"last_bit",      "gets the last bit wrong",             ROW_FAIL, "freivalds",   "][2047]: expected"}}},
    {"gf2-rref", "n=1521 family=lights-out", {
        HONEST("cpu", "elimination"),
        {"last_bit",      "gets the last bit wrong",             ROW_FAIL, "elimination", "R[1520][1520]: expected 0, found 1"}}},
    {"gf256-rref", "n=20 op=rows family=repeated-rows", {
        HONEST("cpu", "flint"),
        {"dependent_rows", "calls the first rows independent",   ROW_FAIL, "flint",       "expected independent rows"}}},
    {"gf256-rref", "n=400 op=solve family=full-rank", {
        HONEST("cpu", "planted"),
        {"wrong_poly",    "works modulo 0x11B, not 0x11D",       ROW_FAIL, "planted",     "X[0][0]"}}},
    {"gf256-rref", "n=400 op=solve family=no-solution", {
        HONEST("cpu", "elimination"),
        {"zeros",         "solves what has no solution",         ROW_FAIL, "elimination", "status[0][0]: expected 5, found 0"}}},
    {"gf256-rref", "op=rref", {
        HONEST("cpu", "certificate"),
        {"wrong_poly",    "works modulo 0x11B, not 0x11D",       ROW_FAIL, "certificate", "R[0][1199]"}},
     .input = "large.mtx"},
    {"gf256-rref", "op=rank", {
        HONEST("cpu", "certificate"),
        {"low_rank",      "overlooks the last row",              ROW_FAIL, "certificate", "rank[0][0]: expected 3, found 2"}},
     .input = "large.mtx"},

    {"tridiag-eig", "n=21 family=wilkinson", {
        HONEST("cpu", "lapack"),
        {"drops_value",   "drops a value from a cluster",        ROW_FAIL, "lapack",      "values[0][18]"},
        {"doubles_value", "doubles a value in a cluster",        ROW_FAIL, "lapack",      "values[0][16]"}}},
    {"tridiag-eig", "n=2001 family=wilkinson", {
        HONEST("cpu", "sturm"),
        {"drops_value",   "drops a value from a cluster",        ROW_FAIL, "sturm",       "values[0][16]"},
        {"doubles_value", "doubles a value in a cluster",        ROW_FAIL, "sturm",       "values[0][16]"}}},
    {"tridiag-eig", "n=50 family=toeplitz", {
        HONEST("cpu", "lapack"),
        {"drifts",        "is 6 units out, where 4 may be",      ROW_FAIL, "lapack+gmp",  "values[0][49]"}}},
    {"tridiag-eig", "n=50 family=near-underflow", {
        HONEST("cpu", "lapack"),
        {"zeros",         "returns zeros for tiny values",       ROW_FAIL, "lapack",      "e-307, found 0"}}},
    {"tridiag-eig", "n=50 family=not-finite", {
        HONEST("cpu", "lapack"),
        {"zeros",         "overlooks a NaN in its input",        ROW_FAIL, "lapack",      "expected ASSAY_NOT_FINITE"}}},

    {"det", "n=8 batch=100", {
        HONEST("textbook", "lapack"),
        {"no_sign",       "forgets the sign of a swap",          ROW_FAIL, "lapack+flint", ", found -1.0592"},
        {"zeros",         "returns zeros",                       ROW_FAIL, "lapack+flint", ", found 0"}}},
    {"det", "n=8 batch=1000 family=integers", {
        HONEST("textbook", "lapack"),
        {"first_pivot",   "takes the first pivot that is not 0", ROW_FAIL, "lapack+flint", "det["}}},
    {"det", "n=8 family=conditioned cond=1e12", {
        HONEST("textbook", "lapack"),
        {"threshold",     "takes a pivot under 1e-6 for 0",      ROW_FAIL, "lapack+flint", "e-12, found 0"}}},
    {"det", "n=8 family=badly-scaled", {
        HONEST("textbook", "lapack"),
        {"overflows",     "overflows its running product",       ROW_FAIL, "lapack+flint", "found inf"}}},
    {"det", "n=8 family=singular", {
        HONEST("textbook", "lapack+flint"),
        {"lifts_pivot",   "lifts a zero pivot to 1e-10",         ROW_FAIL, "lapack+flint", "det[0]: expected 0,"}}},

    {"lyra2", "batch=100", {
        HONEST("cpu", "reference"),
        {"version_2",     "is version 2, posing as 3",           ROW_FAIL, "reference",   "digests[0] from byte 0"}}},
    {"lyra2", "batch=80000 input_bytes=1 salt=shared salt_bytes=60000 cols=160", {
        HONEST("by_table", "sample"),
        {"narrow_index",  "counts its inputs in 16 bits",        ROW_FAIL, "sample",      "digests[65536]"},
        {"skips_one",     "leaves one digest unwritten",         ROW_FAIL, "sample",      "digests[12345]"}}},

    /* The last one naps for some 20 ms, where the events alone would see microseconds. */
    {"scale", "n=100 --samples 3", {
        {"gpu_crashes",      "writes to an illegal address",     ROW_CRASH, "",         "illegal memory access"},
        HONEST("gpu_right", "relative"),
        {"gpu_overruns",     "writes past the end",              ROW_FAIL,  "guard",    "past the end of row 0 of y"},
        {"gpu_never_starts", "fails to launch, and looks fast",  ROW_FAIL,  "relative", "y[0]", .call = 1},
        {"gpu_hides",        "works on a stream of its own",     ROW_PASS,  "relative", "", .least_seconds = 2e-3}},
     .on_gpu = true},
    {0},
};
/* clang-format on */
