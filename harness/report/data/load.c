/* From the paths of results folders to a dataset for each problem. */
#include "report/data/dataset.h"

#include "support/memory.h"

#include <libgen.h>
#include <stdlib.h>

/* The folders' own names, or their paths if two have the same. */
static string_list choose_labels(char *const *paths, size_t count)
{
    string_list labels = {0};
    bool distinct = true;
    for (size_t i = 0; i < count; i++) {
        AUTO_FREE char *copy = format_text("%s", paths[i]);
        const char *name = count > 1 ? basename(copy) : "";
        distinct &= !strings_has(&labels, name);
        strings_add(&labels, name);
    }
    for (size_t i = 0; !distinct && i < count; i++) {
        free(labels.items[i]);
        labels.items[i] = format_text("%s", paths[i]);
    }
    return labels;
}

static char *describe_hardware(const report_folder *folder)
{
    static const char *const devices[] = {"gpu", "cpu", NULL};
    string_list names = {0};
    for (const char *const *device = devices; *device; device++) {
        for (size_t i = 0; i < json_array_size(folder->stored.runs); i++) {
            const json_t *run = json_array_get(folder->stored.runs, i);
            const char *name = member_text(json_object_get(run, *device), "name");
            if (*name) {
                strings_include(&names, name);
            }
        }
    }
    AUTO_FREE char *joined = strings_join(&names, ", ");
    return format_text("%s%s", folder->prefix, joined);
}

static bool read_folder(report_folder *out, const char *path, const char *label, failure *why)
{
    bool fine = stored_read(&out->stored, path, false, why);
    out->label = format_text("%s", label);
    out->prefix = format_text("%s%s", label, *label ? ": " : "");
    out->hardware = describe_hardware(out);
    for (size_t i = 0; fine && i < out->stored.problem_count; i++) {
        const table *csv = &out->stored.problems[i].tables[TABLE_ROWS];
        fine = csv->header.count == 0 ||
               (table_require(csv, "median_s", why) && table_require(csv, "rate", why) &&
                table_require(csv, "rate_unit", why));
    }
    return fine && (out->stored.problem_count > 0 ||
                    refuse(why, "%s: there is no <problem>.csv here", path));
}

bool report_data_load(report_data *out, char *const *paths, size_t count, failure *why)
{
    *out = (report_data){allocate(count, sizeof *out->folders), .folder_count = count};
    CLEANUP(strings_free) string_list labels = choose_labels(paths, count);
    bool fine = true;
    for (size_t f = 0; fine && f < count; f++) {
        fine = read_folder(&out->folders[f], paths[f], labels.items[f], why);
        description_add_known(&out->known, out->folders[f].stored.runs);
    }
    strings_include_all(&out->names, &out->known);
    for (size_t f = 0; f < count; f++) {
        for (size_t i = 0; i < out->folders[f].stored.problem_count; i++) {
            strings_include(&out->names, out->folders[f].stored.problems[i].name);
        }
    }
    out->problems = allocate(out->names.count, sizeof *out->problems);
    for (; fine && out->problem_count < out->names.count; out->problem_count++) {
        fine = dataset_gather(&out->problems[out->problem_count],
                              out->names.items[out->problem_count], out->folders, count, why);
    }
    return fine;
}

void report_data_free(report_data *all)
{
    for (size_t i = 0; i < all->problem_count; i++) {
        dataset_free(&all->problems[i]);
    }
    for (report_folder *folder = all->folders; folder < all->folders + all->folder_count;
         folder++) {
        stored_free(&folder->stored);
        free(folder->hardware);
        free(folder->prefix);
        free(folder->label);
    }
    strings_free(&all->known);
    strings_free(&all->names);
    free(all->problems);
    free(all->folders);
}
