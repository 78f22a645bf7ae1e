#include "results/record.h"

#include "support/memory.h"

#include <stdlib.h>
#include <string.h>

void record_add(table_record *record, const char *text)
{
    record->cells = grow(record->cells, record->count, sizeof *record->cells);
    record->cells[record->count++] = format_text("%s", text);
}

size_t record_find(const table_record *record, const char *text)
{
    size_t position = 0;
    while (position < record->count && strcmp(record->cells[position], text) != 0) {
        position++;
    }
    return position;
}

bool record_include(table_record *record, const char *text)
{
    const bool is_new = record_find(record, text) == record->count;
    if (is_new) {
        record_add(record, text);
    }
    return is_new;
}

void record_free(table_record *record)
{
    for (size_t i = 0; i < record->count; i++) {
        free(record->cells[i]);
    }
    free(record->cells);
}
