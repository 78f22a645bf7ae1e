/* One figure, table or claim, as a command line or a line of a file asks for it. */
#pragma once

#include "plan/invocation.h"
#include "support/string_list.h"

typedef struct {
    const invocation *given; /* for its options */
    size_t inherited;        /* the first options are a whole file's, and need not apply */
    string_list folders;
    const char *problem;
    string_list settings; /* COLUMN=VALUES */
    char *output;         /* may be NULL */

    /* Whether rows that are named but not there are passed over, rather than refused. */
    bool skips_missing;
} request;

typedef bool request_handler(const request *asked, failure *why);

request_handler plot_write, table_write, claim_check;
