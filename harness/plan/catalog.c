#include "plan/catalog.h"

#include "formats/notice.h"
#include "plan/relabel.h"
#include "plan/validate.h"
#include "support/memory.h"
#include "support/names.h"
#include "support/paths.h"
#include "support/python.h"
#include "support/redirect.h"

#include <assay/context.h>
#include <dirent.h>
#include <fnmatch.h>
#include <stdlib.h>
#include <strings.h>
#include <unistd.h>

const char *role_name(assay_role role)
{
    static const char *const names[] = {"plugin", "reference", "baseline", "tuned", "peer"};
    return names[role];
}

const char *device_name(assay_memory memory)
{
    return memory == ASSAY_MEMORY_CUDA ? "cuda" : "cpu";
}

const catalog_entry *catalog_problem(const catalog *known, const char *name, failure *why)
{
    name_list valid = {0};
    for (size_t i = 0; i < known->count; i++) {
        if (strcasecmp(known->entries[i].problem->name, name) == 0) {
            return &known->entries[i];
        }
        name_list_add(&valid, known->entries[i].problem->name);
    }
    fail_unknown(why, "problem", name, &valid);
    return NULL;
}

const assay_variant *catalog_variant(const catalog_entry *entry, const char *name, failure *why)
{
    name_list valid = {0};
    for (size_t i = 0; i < entry->variant_count; i++) {
        if (strcasecmp(entry->variants[i]->name, name) == 0) {
            return entry->variants[i];
        }
        name_list_add(&valid, entry->variants[i]->name);
    }
    fail_unknown(why, "variant", name, &valid);
    return NULL;
}

/* Later releases add methods and peers, and a plug-in may have had the name first. */
static void give_up_name(catalog_entry *entry, const char *name)
{
    for (size_t i = 0; i < entry->shipped_count; i++) {
        const assay_variant *ours = entry->variants[i];
        if (strcasecmp(ours->name, name) == 0 && ours->role != ASSAY_ROLE_REFERENCE &&
            strcmp(ours->name, device_name(ours->memory)) != 0) {
            notice("a plug-in's %s takes the place of assay's for %s", name, entry->problem->name);
            memmove(&entry->variants[i], &entry->variants[i + 1],
                    (--entry->variant_count - i) * sizeof(assay_variant *));
            entry->shipped_count--;
        }
    }
}

bool catalog_add_variant(catalog *known, const char *problem, const assay_variant *variant,
                         failure *why)
{
    catalog_entry *entry = (catalog_entry *)catalog_problem(known, problem, why);
    if (!entry) {
        return fail_at(why, "variant %.100s", variant->name ? variant->name : "");
    }
    if (!validate_variant(variant, why)) {
        return false;
    }
    give_up_name(entry, variant->name);
    if (catalog_variant(entry, variant->name, why)) {
        return refuse(why, "%s already has a variant %s", entry->problem->name, variant->name);
    }
    entry->variants = grow(entry->variants, entry->variant_count, sizeof(assay_variant *));
    entry->variants[entry->variant_count++] = variant;
    return true;
}

static bool lists_variant(const assay_problem *problem, const char *name)
{
    FOR_EACH (assay_variant, variant, problem->variants) {
        if (strcmp(variant->name, name) == 0) {
            return true;
        }
    }
    return false;
}

/* Where libassay solves the problem, the variants "cpu" and "cuda" also stand for each method on
 * their device that the problem does not list. So a method's name is written only in the library.
 */
static bool add_methods(catalog *known, catalog_entry *entry, const assay_variant *fastest,
                        failure *why)
{
    const char *problem = entry->problem->name;
    const size_t length = strlen(fastest->name);
    const char *method = NULL;
    for (size_t i = 0; (method = assay_method_name(problem, i)); i++) {
        if (strncmp(method, fastest->name, length) != 0 || method[length] != '-' ||
            lists_variant(entry->problem, method)) {
            continue;
        }
        entry->of_methods[i] = *fastest;
        entry->of_methods[i].name = method;
        if (!catalog_add_variant(known, problem, &entry->of_methods[i], why)) {
            return false;
        }
    }
    return true;
}

/* `label` may be NULL, here and below. */
static bool add_labelled(catalog *known, const char *problem, const assay_variant *variant,
                         const char *label, failure *why)
{
    if (label && validate_variant(variant, why)) {
        known->relabelled =
            grow(known->relabelled, known->relabelled_count, sizeof(assay_variant *));
        variant = known->relabelled[known->relabelled_count++] = relabel(variant, label);
    }
    return catalog_add_variant(known, problem, variant, why);
}

static catalog_entry *add_entry(catalog *known, const assay_problem *problem)
{
    known->entries = grow(known->entries, known->count, sizeof *known->entries);
    size_t methods = 0;
    while (assay_method_name(problem->name, methods)) {
        methods++;
    }
    catalog_entry *entry = &known->entries[known->count++];
    *entry = (catalog_entry){problem, .of_methods = allocate(methods, sizeof(assay_variant))};
    return entry;
}

/* A machine has one list of ceilings for all problems. */
static bool check_ceilings(const catalog *known, const assay_problem *problem, failure *why)
{
    for (const catalog_entry *entry = known->entries; entry < known->entries + known->count;
         entry++) {
        FOR_EACH (assay_ceiling, theirs, APPENDED(entry->problem, ceilings)) {
            FOR_EACH (assay_ceiling, own, APPENDED(problem, ceilings)) {
                if (own != theirs && own->device == theirs->device &&
                    strcmp(own->name, theirs->name) == 0) {
                    return refuse(why, "%s has another ceiling named %s", entry->problem->name,
                                  own->name);
                }
            }
        }
    }
    return true;
}

static bool add_problem(catalog *known, const assay_problem *problem, const char *label,
                        failure *why)
{
    if (!validate_problem(problem, why)) {
        return false;
    }
    catalog_entry *entry = (catalog_entry *)catalog_problem(known, problem->name, why);
    if (entry && (!label || entry->shipped_count > 0)) {
        return refuse(why, "there is already a problem %s", problem->name);
    }
    if (!entry && !check_ceilings(known, problem, why)) {
        return false;
    }
    entry = entry ? entry : add_entry(known, problem);
    FOR_EACH (assay_variant, variant, problem->variants) {
        if (!add_labelled(known, problem->name, variant, label, why) ||
            !add_methods(known, entry, variant, why)) {
            return false;
        }
    }
    return true;
}

static void record_module(catalog *known, const assay_module *module)
{
    known->modules = grow(known->modules, known->module_count, sizeof(assay_module *));
    known->modules[known->module_count++] = module;
}

bool catalog_add(catalog *known, const assay_module *module, const char *label, failure *why)
{
    if (!validate_module(module, why)) {
        return false;
    }
    FOR_EACH (assay_problem, problem, module->problems) {
        if (!add_problem(known, problem, label, why)) {
            return false;
        }
    }
    FOR_EACH (assay_variant, variant, module->variants) {
        if (!add_labelled(known, variant->problem ? variant->problem : "", variant, label, why)) {
            return false;
        }
    }
    record_module(known, module);
    return true;
}

/* A file, or for NULL the peers. */
static bool load_python(catalog *known, const char *path, const char *label, failure *why)
{
    char message[sizeof why->message];
    const assay_module *modules = python_current()->load(path, message, sizeof message);
    FOR_EACH (assay_module, module, modules) {
        if (!module->variants && !module->problems) {
            record_module(known, module);
        } else if (!catalog_add(known, module, label, why)) {
            return false;
        }
    }
    return modules || refuse(why, "%s", message);
}

static plugin_file *record_file(catalog *known, const char *label, const char *path)
{
    known->files = grow(known->files, known->file_count, sizeof *known->files);
    known->files[known->file_count] =
        (plugin_file){label ? format_text("%s", label) : NULL, .path = format_text("%s", path)};
    return &known->files[known->file_count++];
}

bool catalog_load(catalog *known, const char *path, const char *flags, failure *why)
{
    const char *equals = access(path_to_read(path), F_OK) == 0 ? NULL : strchr(path, '=');
    AUTO_FREE char *label = equals ? format_text("%.*s", (int)(equals - path), path) : NULL;
    path = equals ? equals + 1 : path;
    if (python_current() && python_is_source(path)) {
        record_file(known, label, path);
        return load_python(known, path_to_read(path), label, why) || fail_at(why, "%s", path);
    }
    const assay_module *module = NULL;
    if (compiler_takes(path)) {
        const plugin_source *source = source_open(path, flags, why);
        record_file(known, label, path)->source = source;
        module = source ? source->module : NULL;
    } else {
        module = module_load(path, path, why);
    }
    return module && (catalog_add(known, module, label, why) || fail_at(why, "%s", path));
}

static int is_module(const struct dirent *file)
{
    return fnmatch("*.so", file->d_name, 0) == 0;
}

static void load_peers(catalog *known)
{
    AUTO_FREE char *folder = installed_path("lib/assay");
    AUTO_FREE struct dirent **files = NULL;
    const int count = scandir(folder, &files, is_module, alphasort);
    for (int i = 0; i < count; i++) {
        AUTO_FREE char *path = format_text("%s/%s", folder, files[i]->d_name);
        failure why;
        if (!catalog_load(known, path, "", &why)) {
            notice("leaving out a peer: %s", why.message);
        }
        free(files[i]);
    }
    failure why;
    if (python_current() && python_has_peers() && !load_python(known, NULL, NULL, &why)) {
        notice("leaving out the peers in Python: %s", why.message);
    }
}

bool catalog_open(catalog *known, const assay_problem *const *builtin, failure *why)
{
    *known = (catalog){0};
    for (size_t i = 0; builtin[i]; i++) {
        if (!add_problem(known, builtin[i], NULL, why)) {
            return false;
        }
    }
    load_peers(known);
    for (size_t i = 0; i < known->count; i++) {
        known->entries[i].shipped_count = known->entries[i].variant_count;
    }
    return true;
}

void catalog_close(catalog *known)
{
    for (size_t i = 0; i < known->count; i++) {
        free(known->entries[i].variants);
        free(known->entries[i].of_methods);
    }
    for (size_t i = 0; i < known->relabelled_count; i++) {
        free(known->relabelled[i]);
    }
    for (size_t i = 0; i < known->file_count; i++) {
        free(known->files[i].label);
        free(known->files[i].path);
    }
    free(known->files);
    free(known->relabelled);
    free(known->entries);
    free(known->modules);
}
