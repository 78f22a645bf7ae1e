#include "report/dataset.h"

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

static bool add_row(dataset *data, const report_folder *folder, const stored_row *stored,
                    failure *why)
{
    const bool passed = stored->status == ROW_PASS;
    data_row *row = &data->storage[data->rows.count];
    *row = (data_row){.stored = stored,
                      .folder = folder,
                      .keys = allocate(data->case_keys.count, sizeof *row->keys),
                      .variant = stored_text(stored, "variant"),
                      .threads = stored_text(stored, "threads"),
                      .median_s = passed ? stored_number(stored, "median_s") : NAN};
    row->share = row->median_s > 0 ? stored_number(stored, "ceiling_fraction") : NAN;
    for (size_t i = 0; i < data->case_keys.count; i++) {
        row->keys[i] = stored_text(stored, data->case_keys.items[i]);
    }
    rows_add(&data->rows, row);
    data->is_exact &= !(stored_number(stored, "bound") > 0);
    return table_number(&row->size, stored->csv, stored->index, data->case_keys.items[0], why);
}

/* A GPU row meets rows of either device, and a CPU row only CPU rows with no more threads. */
static bool is_fair(const data_row *row, const data_row *other)
{
    return !stored_on_cpu(row->stored) ||
           (stored_on_cpu(other->stored) &&
            strtod(other->threads, NULL) <= strtod(row->threads, NULL));
}

static void find_rivals(data_row *row, row_list same_case)
{
    static const assay_role roles[RIVAL_ROLES] = {[RIVAL_BASELINE] = ASSAY_ROLE_BASELINE,
                                                  [RIVAL_PEER] = ASSAY_ROLE_PEER,
                                                  [RIVAL_REFERENCE] = ASSAY_ROLE_REFERENCE};
    if (!(row->median_s > 0) || !(row_is(row, "role", role_name(ASSAY_ROLE_TUNED)) ||
                                  row_is(row, "role", role_name(ASSAY_ROLE_PLUGIN)))) {
        return;
    }
    FOR_EACH_ROW (other, same_case) {
        for (rival_role role = 0; role < RIVAL_ROLES; role++) {
            const data_row *best = row->rivals[role];
            if (other->median_s > 0 && row_is(other, "role", role_name(roles[role])) &&
                is_fair(row, other) && (!best || other->median_s < best->median_s)) {
                row->rivals[role] = other;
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
    schema_add_keys(&out->variant_keys, KEY_VARIANT);

    out->storage = allocate(row_count, sizeof *out->storage);
    for (size_t f = 0; f < count; f++) {
        const stored_problem *own = stored_find(&folders[f].stored, problem);
        for (size_t i = 0; fine && own && i < own->row_count; i++) {
            fine = own->rows[i].superseded || add_row(out, &folders[f], &own->rows[i], why);
        }
    }
    CLEANUP(groups_free) row_list *cases = rows_group(out->rows, true, out->case_keys.items);
    FOR_EACH_GROUP (same_case, cases) {
        FOR_EACH_ROW (row, *same_case) {
            find_rivals(&out->storage[row - out->storage], *same_case);
        }
    }
    return fine;
}

void dataset_free(dataset *data)
{
    FOR_EACH_ROW (row, data->rows) {
        free(row->keys);
    }
    free(data->rows.items);
    free(data->storage);
    free(data->error_unit);
    strings_free(&data->case_keys);
    strings_free(&data->variant_keys);
    json_decref(data->description);
}

const json_t *dataset_axis(const dataset *data, const char *name)
{
    return json_object_get(json_object_get(data->description, "axes"), name);
}
