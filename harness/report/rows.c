#include "report/rows.h"

#include "support/memory.h"

#include <stdlib.h>

void rows_add(row_list *list, const data_row *row)
{
    list->items = grow(list->items, list->count + 1, sizeof(data_row *));
    list->items[list->count++] = row;
    list->items[list->count] = NULL;
}

row_list *rows_group(row_list rows, bool by_folder, char *const *columns)
{
    row_list *groups = allocate(rows.count + 1, sizeof *groups);
    json_auto_t *index = json_object(); /* a hash table from keys to groups' positions */
    FOR_EACH_ROW (row, rows) {
        AUTO_FREE char *key = format_text("%p", by_folder ? (const void *)row->folder : NULL);
        for (char *const *column = columns; column && *column; column++) {
            key = extend_text(key, "\n%s", row_text(row, *column));
        }
        if (!json_object_get(index, key)) {
            json_object_set_new_nocheck(index, key,
                                        json_integer((json_int_t)json_object_size(index)));
        }
        rows_add(&groups[json_integer_value(json_object_get(index, key))], row);
    }
    return groups;
}

size_t groups_count(const row_list *groups)
{
    size_t count = 0;
    while (groups[count].count) {
        count++;
    }
    return count;
}

void groups_free(row_list **groups)
{
    FOR_EACH_GROUP (group, *groups) {
        free(group->items);
    }
    free(*groups);
}

const char *row_text(const data_row *row, const char *column)
{
    return stored_text(row->stored, column);
}

bool row_is(const data_row *row, const char *column, const char *text)
{
    return strcmp(row_text(row, column), text) == 0;
}
