/* `assay run`: one operation on the user's own files. */
#pragma once

#include "engine/case.h"

typedef struct {
    const char *operation;
    char **files;
    const char *output; /* NULL for standard output */
    const char *variant, *field, *polynomial;
    const char *type, *index, *range, *tolerance;
    bool check, transpose_b;
    unsigned given; /* a bit for each option */
} run_request;

/* The operations over GF(2) and GF(256). */
bool run_mul(const run_request *asked, const catalog *known, failure *why);
bool run_elimination(const run_request *asked, const catalog *known, failure *why);

bool run_eig(const run_request *asked, const catalog *known, failure *why);

/* Runs the variant that was asked for, or the fastest, and checks its answer if that was asked for.
 */
bool run_case(const run_request *asked, const catalog_entry *entry, const problem_case *of,
              const assay_array *arrays, failure *why);

/* Gives floats (32 bits) or doubles (64) as the result, one a line. */
bool run_write_column(const run_request *asked, const void *values, int64_t count, int bits,
                      failure *why);
