/* A file of commands, split into words as a shell would, but with nothing expanded. */
#pragma once

#include "support/failure.h"
#include "support/string_list.h"

typedef struct {
    string_list words; /* at least one */
    size_t line;       /* where it starts, from 1 */
} file_command;

typedef struct {
    file_command *items;
    size_t count;
} command_file;

/* Quotes and backslashes keep blanks in a word, # starts a comment, and a backslash at the end of a
 * line continues it. Call command_file_free whether or not this succeeds. */
bool command_file_read(command_file *out, const char *path, failure *why);
void command_file_free(command_file *file);
