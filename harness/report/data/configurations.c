#include "report/data/configurations.h"

#include "support/memory.h"

#include <stdlib.h>

/* A figure has this many patterns of dashes to tell a variant's curves apart. */
enum { MOST_CONFIGURATIONS = 8 };

/* The parameters other than x in which one variant's rows differ. */
static string_list varying_parameters(row_list rows, const char *x)
{
    string_list names = {0};
    const char *along = parameter_name(x);
    FOR_EACH_ROW (row, rows) {
        FOR_EACH_MEMBER (name, row->parameters) {
            const bool differs = strcmp(member_text(row->parameters, name),
                                        member_text(rows.items[0]->parameters, name)) != 0;
            if (differs && !(along && strcmp(along, name) == 0) && strcmp(x, "params") != 0) {
                strings_include(&names, name);
            }
        }
    }
    return names;
}

/* In the order of the row's own parameters. */
static char *describe_configuration(const data_row *row, const string_list *names)
{
    string_list pairs = {0};
    FOR_EACH_MEMBER (name, row->parameters) {
        if (strings_has(names, name)) {
            strings_take(&pairs, format_text("%s=%s", name, member_text(row->parameters, name)));
        }
    }
    return strings_join(&pairs, " ");
}

static void set_configuration(dataset *data, const data_row *row, char *text)
{
    free(row->configuration);
    dataset_edit(data, row)->configuration = text;
}

/* Returns the number of distinct configurations. */
static size_t name_configurations(dataset *data, row_list rows, const char *x)
{
    CLEANUP(strings_free) string_list names = varying_parameters(rows, x);
    FOR_EACH_ROW (row, rows) {
        set_configuration(data, row, describe_configuration(row, &names));
    }
    return rows_count_values(rows, CONFIGURATION);
}

/* A case on which no configuration has a time keeps its first row, to show why. */
static void keep_fastest(dataset *data, row_list rows, const char *x, bool *is_trial)
{
    CLEANUP(strings_free) string_list keys = {0};
    strings_include_all(&keys, &data->case_keys);
    strings_include(&keys, "threads");
    strings_include(&keys, x);
    CLEANUP(groups_free) row_list *cases = rows_group(rows, false, keys.items);
    FOR_EACH_GROUP (same_case, cases) {
        const data_row *fastest = rows_fastest(*same_case);
        FOR_EACH_ROW (row, *same_case) {
            is_trial[row - data->storage] = row != (fastest ? fastest : same_case->items[0]);
            set_configuration(data, row, format_text("best configuration"));
        }
    }
}

void fold_configurations(dataset *data, const char *x)
{
    AUTO_FREE bool *is_trial = allocate(data->stored_count, sizeof *is_trial);
    CLEANUP(groups_free) row_list *variants = rows_by_variant(data->rows);
    FOR_EACH_GROUP (rows, variants) {
        if (!row_is_winner(rows->items[0]) &&
            name_configurations(data, *rows, x) > MOST_CONFIGURATIONS) {
            keep_fastest(data, *rows, x, is_trial);
        }
    }
    CLEANUP(rows_free) row_list all = data->rows;
    data->rows = (row_list){0};
    FOR_EACH_ROW (row, all) {
        rows_add(is_trial[row - data->storage] ? &data->trials : &data->rows, row);
    }
}
