/* One results folder as the report sees it: a label, the hardware, and a table a problem. */
#pragma once

#include "report/words.h"
#include "results/table.h"

typedef struct {
    char *label;         /* empty unless several folders are overlaid */
    char *hardware;      /* the label, then the GPUs and CPUs in the manifest */
    struct json_t *runs; /* the manifest's */
    words problems;
    table *tables; /* in the order of `problems`, with every cell on one line */
} source;

/* Reads `folders[index]`; the others decide how much of its path the label needs.
 * Call `source_free` whether or not this succeeds. */
bool source_read(source *out, char *const *folders, size_t count, size_t index, failure *why);

/* The unit of a problem's errors and bounds, or NULL if the manifest names none. */
const char *source_error_unit(const source *folder, const char *problem);

void source_free(source *folder);
