/* Calling rows that have passed once more, under each sanitizer of their device. */
#pragma once

#include "engine/outcome.h"
#include "engine/tool.h"

enum { MAX_SANITIZERS = 6 };

typedef struct {
    const char *server;                     /* the shell command that the tools run */
    tool_process processes[MAX_SANITIZERS]; /* each starts when it is first needed */
} sanitizers;

/* A finding fails its row, and a row that a tool cannot finish is a skip for which the machine
 * lacks something. The function itself fails only if a tool cannot run at all. */
bool sanitizers_run(sanitizers *tools, const planned_case *planned, outcome *rows, failure *why);

void sanitizers_stop(sanitizers *tools);
