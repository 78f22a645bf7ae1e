/* The files and options of the operations over GF(2) and GF(256). */
#pragma once

#include "problems/common/operation.h"

/* clang-format off */
#define FIELD_OPTIONS                                                                              \
    {"field", .arg = "FIELD", .doc = "gf2 (the default) or gf256"},                                \
    {"poly", .arg = "POLYNOMIAL", .doc = "of GF(256); the default is 0x11D"}
/* clang-format on */

/* `inputs` has two matrices, of which the second is all zeros if there is one file. */
typedef bool field_work(const run_request *asked, const dense_matrix *inputs, failure *why);

/* Reads the files over the field that the options name, and hands them to `work`. */
bool field_run(const run_request *asked, field_work *work, failure *why);

/* The case's settings, for the caller to free. */
char *field_args(const run_request *asked, const char *op);
