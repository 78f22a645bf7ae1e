#include "plan/file_cache.h"

#include "formats/matrix_file.h"
#include "support/checksum.h"
#include "support/memory.h"
#include "support/names.h"
#include "support/redirect.h"

#include <ctype.h>
#include <jansson.h>
#include <stdlib.h>
#include <sys/stat.h>

double file_cache_combinations(const settings *args)
{
    double count = 0;
    for (size_t i = 0; i < args->count; i++) {
        const setting *item = &args->items[i];
        if (is_input_key(item->key)) {
            count = (count > 0 ? count : 1) * (double)item->count;
        }
    }
    return count;
}

/* The name goes into the manifest and onto one line of CSV, and the file is read for each case. */
static bool check_path(const char *path, failure *why)
{
    json_auto_t *text = json_string(path);
    bool printable = text != NULL;
    for (const char *c = path; *c; c++) {
        printable &= !iscntrl((unsigned char)*c);
    }
    if (!printable) {
        return refuse(why,
                      "an input's name must be UTF-8 with no control characters; rename the file");
    }
    struct stat status = {0};
    if (strcmp(path, "-") != 0 && stat(path_to_read(path), &status) != 0) {
        return fail_errno(why, path);
    }
    return S_ISREG(status.st_mode) ||
           refuse(
               why,
               "%s: an input is read more than once, so it must be a file, not a pipe or a folder",
               path);
}

/* NULL after a failure. The result lasts until the next call, but what it points to stays. */
static const cached_file *look_up(file_cache *cache, array_file wanted, failure *why)
{
    for (size_t i = 0; i < cache->count; i++) {
        const cached_file *known = &cache->files[i];
        if (known->file.kind == wanted.kind && known->file.type == wanted.type &&
            strcmp(known->file.path, wanted.path) == 0) {
            return known;
        }
    }
    cached_file found = {.file = wanted};
    if (!check_path(wanted.path, why) || !checksum_add_file(&found.checksum, wanted.path, why) ||
        !array_file_shapes(&found.shapes, &found.shape_count, &found.polynomial, wanted, why)) {
        free(found.shapes);
        return NULL;
    }
    found.file.path = format_text("%s", wanted.path);
    cache->files = grow(cache->files, cache->count, sizeof *cache->files);
    cache->files[cache->count] = found;
    return &cache->files[cache->count++];
}

/* The array that a key names; negative after a failure. */
static int array_of(const problem_case *partial, const char *key, failure *why)
{
    name_list valid = {0};
    int found = -1;
    for (int i = -1; case_next_file(partial, &i);) {
        AUTO_FREE char *name = case_file_key(partial, i);
        found = strcasecmp(name, key) == 0 ? i : found;
        name_list_add(&valid, name);
    }
    if (found < 0) {
        refuse(why, "this case has no %.100s; it takes %s", key, valid.text);
    }
    return found;
}

static bool take_file(file_choice *out, int array, const cached_file *known, failure *why)
{
    out->input.files[array] = (input_file){known->file.path, known->checksum};
    out->input.shapes[array] = *known->shapes;
    if (array == out->first) {
        out->shapes = known->shapes;
        out->shape_count = known->shape_count;
    }
    return array == out->first || known->shape_count == 1 ||
           refuse(why, "%s: its lines must all have one length", known->file.path);
}

/* The partial case has the axis's default, and the settings any other values. */
static bool check_polynomial(const cached_file *known, const problem_case *partial,
                             const settings *args, failure *why)
{
    const assay_case view = case_view(partial);
    const assay_value usual = assay_case_value(&view, "poly");
    const setting *given = settings_find(args, "poly");
    bool fine = true;
    for (size_t i = 0; fine && usual.axis && i < setting_count(given); i++) {
        fine = matrix_file_check_polynomial(known->file.path, known->polynomial,
                                            given ? given->values[i] : usual.text, "poly=", why);
    }
    return fine;
}

static bool check_none_missing(const file_choice *choice, const problem_case *partial, failure *why)
{
    for (int i = -1; case_next_file(partial, &i);) {
        if (!choice->input.shapes[i].given &&
            (i == choice->first || !problem_files(partial->problem)->complete)) {
            AUTO_FREE char *key = case_file_key(partial, i);
            return refuse(why, "%s needs %s=FILE too", partial->problem->name, key);
        }
    }
    return true;
}

bool file_cache_choose(file_choice *out, file_cache *cache, const problem_case *partial,
                       const settings *args, size_t index, failure *why)
{
    *out = (file_choice){.first = -1};
    case_next_file(partial, &out->first);
    for (size_t i = 0; i < args->count; i++) {
        const setting *item = &args->items[i];
        if (!is_input_key(item->key)) {
            continue;
        }
        const int array = array_of(partial, item->key, why);
        const char *path = item->values[index % item->count];
        const cached_file *known =
            array < 0 ? NULL : look_up(cache, case_file(partial, array, path), why);
        if (!known || !check_polynomial(known, partial, args, why) ||
            !take_file(out, array, known, why)) {
            return false;
        }
        index /= item->count;
    }
    return check_none_missing(out, partial, why);
}

void file_cache_free(file_cache *cache)
{
    for (size_t i = 0; i < cache->count; i++) {
        free((char *)cache->files[i].file.path);
        free(cache->files[i].shapes);
    }
    free(cache->files);
}

bool file_cache_check_unchanged(const case_input *input, failure *why)
{
    for (const input_file *file = input->files; file < input->files + ASSAY_MAX_ARRAYS; file++) {
        unsigned long now = 0;
        if (file->path && !checksum_add_file(&now, file->path, why)) {
            return false;
        }
        if (now != file->checksum) {
            return refuse(why, "%s has changed since this run began", file->path);
        }
    }
    return true;
}
