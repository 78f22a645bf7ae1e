#include "report/data/dataset.h"

#include "support/memory.h"

#include <math.h>
#include <stdlib.h>

/* A later release may add an axis, so two folders need not have the same ones. */
static bool add_axes(dataset *data, const stored_problem *problem, failure *why)
{
    json_auto_t *own = json_deep_copy(problem->description);
    json_object_update_recursive(data->description, own);
    strings_include_all(&data->case_keys, &problem->axes);
    const table *csv = &problem->tables[TABLE_ROWS];
    return problem->axes.count == 0 ||
           strings_find(&data->case_keys, problem->axes.items[0]) == 0 ||
           refuse(why, "%s:%zu: the first axis is '%s', but elsewhere it is '%s'", csv->path,
                  csv->header_line, problem->axes.items[0], data->case_keys.items[0]);
}

/* From "tile=32 unroll=4". */
static json_t *parse_parameters(const char *text)
{
    json_t *parameters = *text ? json_object() : NULL;
    AUTO_FREE char *copy = format_text("%s", text);
    for (char *rest = copy; parameters && rest;) {
        char *value = strsep(&rest, " ");
        const char *name = strsep(&value, "=");
        json_object_set_new(parameters, name, json_string(value));
    }
    return parameters;
}

static bool add_row(dataset *data, const report_folder *folder, const stored_row *stored,
                    failure *why)
{
    const bool passed = stored->status == ROW_PASS;
    data_row *row = &data->storage[data->stored_count++];
    *row = (data_row){.stored = stored,
                      .folder = folder,
                      .keys = allocate(data->case_keys.count, sizeof *row->keys),
                      .variant = stored_text(stored, "variant"),
                      .threads = stored_text(stored, "threads"),
                      .parameters = strings_has(&data->case_keys, "params")
                                        ? NULL
                                        : parse_parameters(stored_text(stored, "params")),
                      .median_s = passed ? stored_number(stored, "median_s") : NAN};
    row->share = row->median_s > 0 ? stored_number(stored, "ceiling_fraction") : NAN;
    for (size_t i = 0; i < data->case_keys.count; i++) {
        row->keys[i] = stored_text(stored, data->case_keys.items[i]);
    }
    rows_add(stored_is_trial(stored) ? &data->trials : &data->rows, row);
    strings_include(&data->variants, row->variant);
    data->is_exact &= !(stored_number(stored, "bound") > 0);
    return table_number(&row->size, stored->csv, stored->index, data->case_keys.items[0], why);
}

/* A GPU row meets rows of either device, and a CPU row only CPU rows with no more threads. */
static bool is_fair(const data_row *row, const data_row *other)
{
    return !stored_on_cpu(row->stored) ||
           (stored_on_cpu(other->stored) && row_thread_count(other) <= row_thread_count(row));
}

static bool has_role(const data_row *row, assay_role role)
{
    return row->median_s > 0 && row_is(row, "role", role_name(role));
}

static void find_rivals(dataset *data, row_list same_case, rival_role rival, assay_role role)
{
    CLEANUP(rows_free) row_list candidates = {0};
    FOR_EACH_ROW (row, same_case) {
        if (has_role(row, role)) {
            rows_add(&candidates, row);
        }
    }
    FOR_EACH_ROW (row, same_case) {
        const bool competes = has_role(row, ASSAY_ROLE_TUNED) || has_role(row, ASSAY_ROLE_PLUGIN);
        const data_row **best = &dataset_edit(data, row)->rivals[rival];
        FOR_EACH_ROW (other, candidates) {
            if (competes && is_fair(row, other) &&
                (!*best || other->median_s < (*best)->median_s)) {
                *best = other;
            }
        }
    }
}

bool dataset_gather(dataset *out, const char *problem, const report_folder *folders, size_t count,
                    failure *why)
{
    *out = (dataset){problem, json_object(), .is_exact = true};
    string_list units = {0};
    size_t row_count = 0;
    bool fine = true;
    for (size_t f = 0; fine && f < count; f++) {
        const stored_problem *own = stored_find(&folders[f].stored, problem);
        fine = !own || add_axes(out, own, why);
        row_count += own ? own->row_count : 0;
        if (own && *member_text(own->description, "error_unit")) {
            strings_include(&units, member_text(own->description, "error_unit"));
        }
    }
    out->error_unit = strings_join(&units, " or ");
    out->axis_count = out->case_keys.count;
    schema_add_keys(&out->case_keys, KEY_INPUT);
    schema_add_keys(&out->case_keys, KEY_CONDITION);
    strings_add(&out->variant_keys, "variant");
    strings_add(&out->variant_keys, "threads");
    strings_add(&out->variant_keys, CONFIGURATION);

    out->storage = allocate(row_count, sizeof *out->storage);
    for (size_t f = 0; f < count; f++) {
        const stored_problem *own = stored_find(&folders[f].stored, problem);
        for (size_t i = 0; fine && own && i < own->row_count; i++) {
            fine = own->rows[i].superseded || add_row(out, &folders[f], &own->rows[i], why);
        }
    }
    CLEANUP(groups_free) row_list *cases = rows_group(out->rows, true, out->case_keys.items);
    FOR_EACH_GROUP (same_case, cases) {
        find_rivals(out, *same_case, RIVAL_BASELINE, ASSAY_ROLE_BASELINE);
        find_rivals(out, *same_case, RIVAL_PEER, ASSAY_ROLE_PEER);
        find_rivals(out, *same_case, RIVAL_REFERENCE, ASSAY_ROLE_REFERENCE);
    }
    return fine;
}

void dataset_free(dataset *data)
{
    for (size_t i = 0; i < data->stored_count; i++) {
        free(data->storage[i].keys);
        free(data->storage[i].configuration);
        json_decref(data->storage[i].parameters);
    }
    rows_free(&data->rows);
    rows_free(&data->trials);
    strings_free(&data->variants);
    free(data->storage);
    free(data->error_unit);
    strings_free(&data->case_keys);
    strings_free(&data->variant_keys);
    json_decref(data->description);
}

void dataset_restore_trials(dataset *data)
{
    FOR_EACH_ROW (row, data->trials) {
        rows_add(&data->rows, row);
    }
    rows_free(&data->trials);
}

name_list dataset_variant_names(const dataset *data)
{
    name_list names = {0};
    for (size_t i = 0; i < data->variants.count; i++) {
        name_list_add(&names, data->variants.items[i]);
    }
    return names;
}

data_row *dataset_edit(dataset *data, const data_row *row)
{
    return &data->storage[row - data->storage];
}

const json_t *dataset_axis(const dataset *data, const char *name)
{
    return json_object_get(json_object_get(data->description, "axes"), name);
}
