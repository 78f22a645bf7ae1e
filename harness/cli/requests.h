/* The commands that make one figure, table or claim, which a file's lines can also run. */
#pragma once

#include "cli/options.h"
#include "report/request/request.h"

typedef struct {
    const char *name;
    struct argp parser;
    request_handler *run;
} request_command;

/* One with no name follows the last. */
extern const request_command REQUEST_COMMANDS[];

/* The operands are folders, then the problem, and settings anywhere. The request points into
 * `given`. */
request request_of(const invocation *given);
void request_free(request *asked);
