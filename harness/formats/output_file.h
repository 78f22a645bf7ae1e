/* Output that appears whole or not at all: it is written beside its place, then renamed into it.
 * A name that ends in .gz is gzipped. Devices, pipes and open descriptors cannot be replaced, and
 * are written directly. */
#pragma once

#include "support/failure.h"

#include <stdio.h>

typedef struct {
    FILE *stream;
    FILE *raw;        /* where the bytes end up: `stream`, unless that compresses them */
    const char *path; /* for messages */
    char *temporary;  /* NULL when writing directly */
    char *target;     /* the path with its links followed */
    bool is_unnamed;  /* it takes the temporary name only once it is whole */
} output_file;

/* From now on, a signal that asks the process to end first removes the files being written. */
void output_file_discard_on_signals(void);

/* NULL or "-" is standard output. After a failure there is nothing to close. */
bool output_file_open(output_file *file, const char *path, failure *why);

/* Puts the file in place. If `written` is false, reports errno and discards the file instead. */
bool output_file_close(output_file *file, bool written, failure *why);
