/* A line of a table, which also serves as any list of strings. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

typedef struct {
    char **cells;
    size_t count;
    size_t line; /* where the record starts in the file, from 1 */
} table_record;

/* Appends a copy of the text. */
void record_add(table_record *record, const char *text);

/* The position of the first cell with this text, or the number of cells if there is none. */
size_t record_find(const table_record *record, const char *text);

/* Appends a copy unless the text is there already, and says whether it did. */
bool record_include(table_record *record, const char *text);

void record_free(table_record *record);
