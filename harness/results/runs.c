#include "results/runs.h"

#include "formats/output_file.h"
#include "support/memory.h"
#include "support/string_list.h"

#include <string.h>

enum { RESULTS_FORMAT = 1, REAL_DIGITS = 6 };

char *runs_path(const char *folder)
{
    return format_text("%s/manifest.json", folder);
}

static bool check_manifest(const json_t *manifest, const char *path, failure *why)
{
    const json_int_t format = json_integer_value(json_object_get(manifest, "format"));
    if (format > RESULTS_FORMAT) {
        return refuse(why, "%s: format %lld needs a newer assay; this one reads format %d", path,
                      format, RESULTS_FORMAT);
    }
    return (format > 0 && json_is_array(json_object_get(manifest, "runs"))) ||
           refuse(why, "%s: a manifest needs a 'format' number and a 'runs' list", path);
}

static json_t *load_runs(FILE *file, const char *path, failure *why)
{
    json_error_t error;
    json_auto_t *manifest = json_loadf(file, 0, &error);
    const bool fine = manifest ? check_manifest(manifest, path, why)
                               : refuse(why, "%s:%d: %s", path, error.line, error.text);
    return fine ? json_incref(json_object_get(manifest, "runs")) : NULL;
}

json_t *runs_read(const char *folder, failure *why)
{
    AUTO_FREE char *path = runs_path(folder);
    FILE *file = fopen(path, "r");
    json_t *runs = NULL;
    if (file) {
        runs = load_runs(file, path, why);
        fclose(file);
    } else {
        fail_errno(why, path);
    }
    return runs;
}

bool runs_write(const char *folder, json_t *runs, failure *why)
{
    AUTO_FREE char *path = runs_path(folder);
    json_auto_t *manifest = json_pack("{s:i, s:O}", "format", RESULTS_FORMAT, "runs", runs);
    output_file file;
    bool fine = output_file_open(&file, path, why);
    if (fine) {
        const size_t style = JSON_INDENT(2) | JSON_REAL_PRECISION(REAL_DIGITS);
        const bool written = json_dumpf(manifest, file.stream, style) == 0;
        fine = output_file_close(&file, written && fputc('\n', file.stream) != EOF, why);
    }
    return fine;
}

const char *member_text(const json_t *object, const char *member)
{
    const char *text = json_string_value(json_object_get(object, member));
    return text ? text : "";
}

const char *run_id_of(const json_t *run)
{
    return member_text(run, "run_id");
}

json_t *runs_find(const json_t *runs, const char *run_id)
{
    for (size_t i = 0; i < json_array_size(runs); i++) {
        if (strcmp(run_id_of(json_array_get(runs, i)), run_id) == 0) {
            return json_array_get(runs, i);
        }
    }
    return NULL;
}

bool runs_complete(const json_t *runs, const json_t *run)
{
    /* The first release recorded neither plan nor end. */
    bool complete = !json_is_false(json_object_get(run, "finished"));
    for (size_t i = 0; !complete && i < json_array_size(runs); i++) {
        const json_t *other = json_array_get(runs, i);
        complete = json_is_true(json_object_get(other, "finished")) &&
                   json_equal(json_object_get(other, "plan"), json_object_get(run, "plan"));
    }
    return complete;
}

const char *runs_changed_input(const json_t *run, const json_t *other)
{
    json_t *inputs = json_object_get(run, "inputs");
    FOR_EACH_MEMBER (path, inputs) {
        const json_t *there = json_object_get(json_object_get(other, "inputs"), path);
        if (there && !json_equal(there, json_object_get(inputs, path))) {
            return path;
        }
    }
    return NULL;
}

static char *text_of(const json_t *value)
{
    return json_is_string(value)
               ? format_text("%s", json_string_value(value))
               : json_dumps(value, JSON_ENCODE_ANY | JSON_REAL_PRECISION(REAL_DIGITS));
}

/* `facts` holds the values of each fact as the keys of an object, so that each is there once. */
static void add_facts(json_t *facts, const char *name, json_t *value)
{
    FOR_EACH_MEMBER (key, value) {
        AUTO_FREE char *longer = format_text("%s.%s", name, key);
        add_facts(facts, longer, json_object_get(value, key));
    }
    if (value && !json_is_object(value) && !json_is_null(value)) {
        AUTO_FREE char *text = text_of(value);
        json_auto_t *fact = json_pack("{s:{s:n}}", name, text);
        json_object_update_recursive(facts, fact);
    }
}

static json_t *gather_facts(const json_t *runs)
{
    static const char *const sections[] = {"build", "plugins", "libraries", "cpu",
                                           "gpu",   "host",    "inputs",    NULL};
    json_t *facts = json_object();
    for (size_t i = 0; i < json_array_size(runs); i++) {
        for (const char *const *name = sections; *name; name++) {
            add_facts(facts, *name, json_object_get(json_array_get(runs, i), *name));
        }
    }
    return facts;
}

static json_t *join_values(json_t *values)
{
    string_list all = {0};
    FOR_EACH_MEMBER (value, values) {
        strings_add(&all, value);
    }
    AUTO_FREE char *joined = strings_join(&all, " and ");
    return json_string(values ? joined : "none");
}

json_t *runs_differences(const json_t *before, const json_t *after)
{
    json_auto_t *old_facts = gather_facts(before);
    json_auto_t *new_facts = gather_facts(after);
    json_auto_t *all = json_copy(old_facts);
    json_object_update(all, new_facts);
    json_t *differences = json_object();
    FOR_EACH_MEMBER (fact, all) {
        json_t *was = json_object_get(old_facts, fact);
        json_t *is = json_object_get(new_facts, fact);
        if (!json_equal(was, is)) {
            json_object_set_new(
                differences, fact,
                json_pack("{s:o, s:o}", "before", join_values(was), "after", join_values(is)));
        }
    }
    return differences;
}

bool runs_unfinished(const json_t *runs)
{
    for (size_t i = 0; i < json_array_size(runs); i++) {
        if (!runs_complete(runs, json_array_get(runs, i))) {
            return true;
        }
    }
    return false;
}
