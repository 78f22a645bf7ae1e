#include "results/kept.h"

#include "formats/notice.h"
#include "results/runs.h"
#include "support/checksum.h"
#include "support/memory.h"
#include "support/paths.h"
#include "support/redirect.h"

#include <dirent.h>
#include <libgen.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>
#include <zlib.h>

/* Of all a run's input files together. */
static const double MOST_INPUT_BYTES = 16 << 20;

static bool write_file(const char *path, const char *contents, size_t length, failure *why)
{
    if (!make_parent_folder(path, why)) {
        return false;
    }
    FILE *file = fopen(path, "we");
    const bool written = file && fwrite(contents, 1, length, file) == length;
    return (file && fclose(file) == 0 && written) || fail_errno(why, path);
}

static bool copy_file(const char *to, const char *from, failure *why)
{
    size_t length = 0;
    AUTO_FREE char *contents = file_contents(from, &length);
    return contents ? write_file(to, contents, length, why) : fail_errno(why, from);
}

/* ---- A plug-in's files ---- */

static bool is_within(const char *path, const char *folder)
{
    const size_t length = strlen(folder);
    return strncmp(path, folder, length) == 0 && (path[length] == '/' || !path[length]);
}

static bool lies_under(const char *path, const char *folder)
{
    AUTO_FREE char *whole = path_absolute(path);
    AUTO_FREE char *base = path_absolute(folder);
    return is_within(whole, base);
}

/* The compiler also lists assay's headers and the CUDA toolkit's. The user's are those that it
 * found beside the source or through the user's flags, whose paths then begin as those do. */
static bool is_users_header(const plugin_source *source, const char *path)
{
    AUTO_FREE char *ours = installed_path(COMPILER_HEADERS);
    AUTO_FREE char *folder = path_folder(path_to_read(source->path));
    bool users = *path != '/' || is_within(path, folder);
    for (size_t i = 0; i < source->compiler.include_folders.count; i++) {
        users |= lies_under(path, path_to_read(source->compiler.include_folders.items[i]));
    }
    return users && !lies_under(path, ours) && !strings_has(&source->compiler.linked_files, path);
}

static string_list files_of(const plugin_file *plugin)
{
    string_list files = {0};
    strings_take(&files, path_absolute(path_to_read(plugin->path)));
    for (size_t i = 0; plugin->source && i < plugin->source->builds->files.count; i++) {
        const char *path = plugin->source->builds->files.items[i];
        if (is_users_header(plugin->source, path)) {
            strings_take_once(&files, path_absolute(path));
        }
    }
    return files;
}

static unsigned long checksum_of(const string_list *files)
{
    unsigned long checksum = 0;
    for (size_t i = 0; i < files->count; i++) {
        checksum_add_file(&checksum, files->items[i], &(failure){0});
    }
    return checksum;
}

json_t *kept_describe_plugins(const catalog *known)
{
    json_t *plugins = json_object();
    for (const plugin_file *p = known->files; p < known->files + known->file_count; p++) {
        CLEANUP(strings_free) string_list files = files_of(p);
        const compiler *c = p->source ? &p->source->compiler : &(compiler){0};
        AUTO_FREE char *copy = format_text("%s", p->path);
        char *name =
            format_text("%s%s%s", p->label ? p->label : "", p->label ? "=" : "", basename(copy));
        while (json_object_get(plugins, name)) {
            name = extend_text(name, "'");
        }
        json_object_set_new(plugins, name,
                            json_pack("{s:o, s:s*, s:s*}", "checksum",
                                      json_sprintf("%08lx", checksum_of(&files)), "compiler",
                                      c->version, "flags", c->flags));
        free(name);
    }
    return plugins;
}

/* ---- Writing ---- */

typedef struct {
    const char *folder;
    json_t *kept;
} keeper;

/* The deepest folder that holds them all. */
static char *common_folder(const string_list *files)
{
    char *folder = format_text("%s", files->items[0]);
    *strrchr(folder, '/') = '\0';
    for (size_t i = 1; i < files->count; i++) {
        while (!is_within(files->items[i], folder)) {
            *strrchr(folder, '/') = '\0';
        }
    }
    return folder;
}

/* The files keep their places among each other, so that they still include each other. `names` are
 * the paths to record: the first file, and any folders of headers. */
static bool keep_files(keeper k, const string_list *files, const string_list *names, failure *why)
{
    AUTO_FREE char *root = common_folder(files);
    AUTO_FREE char *place = format_text("sources/%08lx", checksum_of(files));
    for (size_t i = 0; i < names->count; i++) {
        AUTO_FREE char *whole = path_absolute(path_to_read(names->items[i]));
        bool holds_any = false;
        for (size_t f = 0; f < files->count; f++) {
            holds_any |= is_within(files->items[f], whole);
        }
        if (holds_any && is_within(whole, root)) {
            json_object_set_new(k.kept, names->items[i],
                                json_sprintf("%s%s", place, whole + strlen(root)));
        }
    }
    bool fine = true;
    for (size_t i = 0; fine && i < files->count; i++) {
        AUTO_FREE char *to =
            format_text("%s/%s%s", k.folder, place, files->items[i] + strlen(root));
        fine = copy_file(to, files->items[i], why);
    }
    return fine;
}

static bool keep_plugin(keeper k, const plugin_file *plugin, failure *why)
{
    CLEANUP(strings_free) string_list files = files_of(plugin);
    CLEANUP(strings_free) string_list names = {0};
    strings_add(&names, plugin->path);
    if (plugin->source) {
        strings_include_all(&names, &plugin->source->compiler.include_folders);
    }
    return keep_files(k, &files, &names, why);
}

static bool keep_inputs(keeper k, const file_cache *cache, failure *why)
{
    double bytes = 0;
    bool fine = true;
    for (size_t i = 0; fine && i < cache->count; i++) {
        char *name = (char *)cache->files[i].file.path;
        AUTO_FREE char *path = path_absolute(path_to_read(name));
        struct stat status;
        if (stat(path, &status) == 0 && bytes + (double)status.st_size <= MOST_INPUT_BYTES) {
            bytes += (double)status.st_size;
            fine = keep_files(k, &(string_list){&path, 1}, &(string_list){&name, 1}, why);
        }
    }
    return fine;
}

static bool keep_suite(keeper k, const plan *work, failure *why)
{
    const size_t length = strlen(work->suite_text);
    AUTO_FREE char *place = format_text("sources/%08lx/cases.suite",
                                        crc32_z(0, (const Bytef *)work->suite_text, length));
    AUTO_FREE char *to = format_text("%s/%s", k.folder, place);
    json_object_set_new(k.kept, work->suite_name, json_string(place));
    return write_file(to, work->suite_text, length, why);
}

bool kept_write(const char *folder, json_t *run, const catalog *known, const plan *work,
                failure *why)
{
    const keeper k = {folder, json_object()};
    json_object_set_new(run, "kept", k.kept);
    bool fine =
        (!work->suite_text || keep_suite(k, work, why)) && keep_inputs(k, &work->cache, why);
    for (size_t i = 0; fine && i < known->file_count; i++) {
        fine = keep_plugin(k, &known->files[i], why);
    }
    return fine;
}

/* ---- Reading ---- */

static bool copy_tree(const char *to, const char *from, failure *why)
{
    struct stat status;
    if (lstat(from, &status) != 0 || !S_ISDIR(status.st_mode)) {
        return access(from, F_OK) != 0 || copy_file(to, from, why);
    }
    AUTO_FREE struct dirent **entries = NULL;
    const int count = scandir(from, &entries, NULL, alphasort);
    bool fine = count >= 0 || fail_errno(why, from);
    for (int i = 0; i < count; i++) {
        const char *name = entries[i]->d_name;
        AUTO_FREE char *inner_to = format_text("%s/%s", to, name);
        AUTO_FREE char *inner_from = format_text("%s/%s", from, name);
        fine = fine && (strcmp(name, ".") == 0 || strcmp(name, "..") == 0 ||
                        copy_tree(inner_to, inner_from, why));
        free(entries[i]);
    }
    return fine;
}

bool kept_copy(const char *to, const char *from, failure *why)
{
    AUTO_FREE char *to_sources = format_text("%s/sources", to);
    AUTO_FREE char *from_sources = format_text("%s/sources", from);
    return copy_tree(to_sources, from_sources, why);
}

static const char FOLDER_VARIABLE[] = "ASSAY_REPRODUCE_FOLDER";
static const char RUN_VARIABLE[] = "ASSAY_REPRODUCE_RUN";

void kept_announce(const char *folder, const json_t *run)
{
    setenv(FOLDER_VARIABLE, folder, 1);
    setenv(RUN_VARIABLE, run_id_of(run), 1);
}

static bool restore_run(const char *folder, const json_t *run, failure *why)
{
    json_t *kept = json_object_get(run, "kept");
    FOR_EACH_MEMBER (name, kept) {
        AUTO_FREE char *copy = format_text("%s/%s", folder, member_text(kept, name));
        if (access(copy, R_OK) == 0) {
            path_redirect(name, copy);
        } else {
            notice("%s is missing, so %s is read as it is now", copy, name);
        }
    }
    json_t *inputs = json_object_get(run, "inputs");
    FOR_EACH_MEMBER (name, inputs) {
        unsigned long checksum = 0;
        if (!checksum_add_file(&checksum, name, why)) {
            return fail_at(why, "%s has no copy of an input", folder);
        }
        if (checksum != strtoul(member_text(inputs, name), NULL, 16)) {
            return refuse(why, "%s has changed since %s/manifest.json recorded its checksum",
                          path_to_read(name), folder);
        }
    }
    return true;
}

bool kept_restore(failure *why)
{
    const char *folder = getenv(FOLDER_VARIABLE);
    const char *run_id = getenv(RUN_VARIABLE);
    if (!folder || !run_id) {
        return true;
    }
    json_auto_t *runs = runs_read(folder, why);
    return runs && restore_run(folder, runs_find(runs, run_id), why);
}
