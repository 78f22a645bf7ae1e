#include "report/data/rows.h"

#include "support/memory.h"

#include <stdlib.h>

void rows_add(row_list *list, const data_row *row)
{
    list->items = grow(list->items, list->count + 1, sizeof(data_row *));
    list->items[list->count++] = row;
    list->items[list->count] = NULL;
}

void rows_free(row_list *list)
{
    free(list->items);
    *list = (row_list){0};
}

const data_row *rows_fastest(row_list rows)
{
    const data_row *best = NULL;
    FOR_EACH_ROW (row, rows) {
        best = row->median_s > 0 && (!best || row->median_s < best->median_s) ? row : best;
    }
    return best;
}

char *row_key(const data_row *row, bool by_folder, char *const *columns)
{
    char *key = format_text("%p", by_folder ? (const void *)row->folder : NULL);
    for (char *const *column = columns; column && *column; column++) {
        key = append_texts(key, "\n", row_text(row, *column), NULL);
    }
    return key;
}

row_list *rows_group(row_list rows, bool by_folder, char *const *columns)
{
    row_list *groups = allocate(rows.count + 1, sizeof *groups);
    json_auto_t *index = json_object(); /* a hash table from keys to groups' positions */
    FOR_EACH_ROW (row, rows) {
        AUTO_FREE char *key = row_key(row, by_folder, columns);
        if (!json_object_get(index, key)) {
            json_object_set_new_nocheck(index, key,
                                        json_integer((json_int_t)json_object_size(index)));
        }
        rows_add(&groups[json_integer_value(json_object_get(index, key))], row);
    }
    return groups;
}

row_list *rows_by(row_list rows, const char *column)
{
    return rows_group(rows, false, (char *[]){(char *)column, NULL});
}

row_list *rows_by_variant(row_list rows)
{
    return rows_group(rows, true, (char *[]){"variant", NULL});
}

size_t rows_count_values(row_list rows, const char *column)
{
    CLEANUP(groups_free) row_list *groups = rows_by(rows, column);
    return groups_count(groups);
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

const char *parameter_name(const char *column)
{
    const size_t length = strlen(PARAMETER_PREFIX);
    return strncmp(column, PARAMETER_PREFIX, length) == 0 ? column + length : NULL;
}

const char *column_short_name(const char *column)
{
    return parameter_name(column) ? parameter_name(column) : column;
}

const char *row_text(const data_row *row, const char *column)
{
    if (strcmp(column, CONFIGURATION) == 0) {
        return row->configuration ? row->configuration : "";
    }
    const char *parameter = parameter_name(column);
    return parameter ? member_text(row->parameters, parameter) : stored_text(row->stored, column);
}

bool row_is(const data_row *row, const char *column, const char *text)
{
    return strcmp(row_text(row, column), text) == 0;
}

double row_thread_count(const data_row *row)
{
    return strtod(row->threads, NULL);
}

const json_t *row_ceiling(const data_row *row, const char *name)
{
    const json_t *run = runs_find(row->folder->stored.runs, row_text(row, "run_id"));
    const json_t *ceilings = json_object_get(run, "ceilings");
    const json_t *best = NULL;
    for (size_t i = 0; i < json_array_size(ceilings); i++) {
        const json_t *c = json_array_get(ceilings, i);
        if (!strcmp(member_text(c, "name"), name) &&
            row_is(row, "device", member_text(c, "device")) &&
            json_number_value(json_object_get(c, "threads")) <= row_thread_count(row) &&
            ceiling_rate(c) > ceiling_rate(best)) {
            best = c;
        }
    }
    return best;
}
