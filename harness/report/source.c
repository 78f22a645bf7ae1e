#include "report/source.h"

#include "results/columns.h"
#include "results/runs.h"
#include "results/stored.h"
#include "support/memory.h"

#include <libgen.h>
#include <stdlib.h>
#include <unistd.h>

static char *last_component(const char *path)
{
    char *copy = format_text("%s", path);
    char *name = format_text("%s", basename(copy));
    free(copy);
    return name;
}

static char *choose_label(char *const *folders, size_t count, size_t index)
{
    if (count == 1) {
        return allocate(1, 1);
    }
    words names = {0};
    for (size_t i = 0; i < count; i++) {
        char *name = last_component(folders[i]);
        record_include(&names, name);
        free(name);
    }
    const bool distinct = names.count == count;
    record_free(&names);
    return one_line(distinct ? last_component(folders[index]) : format_text("%s", folders[index]));
}

static char *describe_hardware(const json_t *runs, const char *label)
{
    static const char *const devices[] = {"gpu", "cpu"};
    words names = {0};
    for (size_t d = 0; d < sizeof devices / sizeof *devices; d++) {
        for (size_t i = 0; i < json_array_size(runs); i++) {
            const json_t *device = json_object_get(json_array_get(runs, i), devices[d]);
            const char *name = json_string_value(json_object_get(device, "name"));
            if (name) {
                record_include(&names, name);
            }
        }
    }
    char *joined = words_into_line(&names, ", ");
    char *text = format_text("%s%s%s", label, *label ? ": " : "", joined);
    free(joined);
    return text;
}

static bool read_table(table *out, const char *folder, const char *problem, failure *why)
{
    char *path = columns_path(folder, problem, TABLE_ROWS);
    const bool ok = table_read(out, path, why);
    free(path);
    for (size_t row = 0; row < out->row_count; row++) {
        for (size_t i = 0; i < out->rows[row].count; i++) {
            one_line(out->rows[row].cells[i]);
        }
    }
    return ok;
}

/* A report shows no samples, but it refuses the damage that a comparison would. Rows may come
 * without their samples, or without the columns that tie them together. */
static bool check_samples(const table *rows, const char *folder, const char *problem,
                          const json_t *runs, failure *why)
{
    char *path = columns_path(folder, problem, TABLE_SAMPLES);
    const bool has_samples =
        access(path, F_OK) == 0 && table_column(rows, "run_id") < rows->header.count;
    free(path);
    if (!has_samples) {
        return true;
    }
    stored_problem stored;
    bool ok = stored_problem_read(&stored, folder, problem, runs, runs_unfinished(runs), why);
    for (size_t i = 0; ok && i < stored.row_count; i++) {
        ok = stored_check_samples(&stored, &stored.rows[i], why);
    }
    stored_problem_free(&stored);
    return ok;
}

bool source_read(source *out, char *const *folders, size_t count, size_t index, failure *why)
{
    const char *folder = folders[index];
    *out = (source){.label = choose_label(folders, count, index), .runs = runs_read(folder, why)};
    out->hardware = describe_hardware(out->runs, out->label);
    bool ok = out->runs && stored_list_problems(&out->problems, folder, false, why) &&
              (out->problems.count > 0 ||
               fail(why, EXIT_BAD_INPUT, "%s: there is no <problem>.csv here", folder));
    out->tables = allocate(out->problems.count, sizeof *out->tables);
    size_t *counts = allocate(out->problems.count, sizeof *counts);
    for (size_t i = 0; ok && i < out->problems.count; i++) {
        ok = read_table(&out->tables[i], folder, out->problems.cells[i], why);
        counts[i] = out->tables[i].row_count;
    }
    ok = ok && stored_check_counts(folder, out->runs, &out->problems, counts, why);
    for (size_t i = 0; ok && i < out->problems.count; i++) {
        ok = check_samples(&out->tables[i], folder, out->problems.cells[i], out->runs, why);
    }
    free(counts);
    return ok;
}

const char *source_error_unit(const source *folder, const char *problem)
{
    const char *unit = NULL;
    for (size_t i = 0; !unit && i < json_array_size(folder->runs); i++) {
        const json_t *units = json_object_get(json_array_get(folder->runs, i), "error_units");
        unit = json_string_value(json_object_get(units, problem));
    }
    return unit;
}

void source_free(source *folder)
{
    for (size_t i = 0; i < folder->problems.count; i++) {
        table_free(&folder->tables[i]);
    }
    free(folder->tables);
    record_free(&folder->problems);
    json_decref(folder->runs);
    free(folder->hardware);
    free(folder->label);
}
