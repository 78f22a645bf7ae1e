#include "engine/catalog.h"

#include "problems/problems.h"
#include "support/memory.h"
#include "support/names.h"
#include "support/paths.h"

#include <dirent.h>
#include <dlfcn.h>
#include <fnmatch.h>
#include <stdio.h>
#include <stdlib.h>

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
        if (strcmp(known->entries[i].problem->name, name) == 0) {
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
        if (strcmp(entry->variants[i]->name, name) == 0) {
            return entry->variants[i];
        }
        name_list_add(&valid, entry->variants[i]->name);
    }
    fail_unknown(why, "variant", name, &valid);
    return NULL;
}

const assay_family *catalog_family(const assay_problem *problem, const char *name, failure *why)
{
    name_list valid = {0};
    FOR_EACH (assay_family, family, problem->families) {
        if (strcmp(family->name, name) == 0) {
            return family;
        }
        name_list_add(&valid, family->name);
    }
    fail_unknown(why, "family", name, &valid);
    return NULL;
}

/* Names go into file names and into commands that are printed to be run. */
static bool check_name(const char *kind, const char *name, failure *why)
{
    static const char allowed[] =
        "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789-_+";
    return (name && *name && !name[strspn(name, allowed)]) ||
           fail(why, EXIT_BAD_INPUT, "the name of %s '%s' must be letters, digits, -, _ and +",
                kind, name ? name : "");
}

/* The entries of every table begin alike. `least` is their size in the first version. */
static bool check_table(const void *table, size_t least, failure *why)
{
    typedef struct {
        size_t size;
        const char *name;
    } head;
    for (const head *entry = table; entry && (entry->size || entry->name);
         entry = (const void *)((const char *)entry + entry->size)) {
        if (entry->size < least) {
            return fail(why, EXIT_BAD_INPUT, "the size of '%s' must be set to its sizeof",
                        entry->name ? entry->name : "");
        }
    }
    return true;
}

#define CHECK_TABLE(table, type, last_field, why)                                                  \
    check_table(table, offsetof(type, last_field) + sizeof(void *), why)

static bool add_variant(catalog_entry *entry, const assay_variant *variant, failure *why)
{
    if (!check_name("variant", variant->name, why)) {
        return false;
    }
    if (!variant->run || variant->role > ASSAY_ROLE_PEER || variant->memory > ASSAY_MEMORY_CUDA) {
        return fail(why, EXIT_BAD_INPUT, "variant %s needs a run function, a role and a memory",
                    variant->name);
    }
    if (catalog_variant(entry, variant->name, why)) {
        return fail(why, EXIT_BAD_INPUT, "%s already has a variant %s", entry->problem->name,
                    variant->name);
    }
    entry->variants = grow(entry->variants, entry->variant_count, sizeof(assay_variant *));
    entry->variants[entry->variant_count++] = variant;
    return true;
}

static bool check_problem(const assay_problem *problem, failure *why)
{
    if (!CHECK_TABLE(problem->axes, assay_axis, most, why) ||
        !CHECK_TABLE(problem->families, assay_family, data, why) ||
        !CHECK_TABLE(problem->variants, assay_variant, estimate, why)) {
        return false;
    }
    size_t axes = 0;
    FOR_EACH (assay_axis, axis, problem->axes) {
        if (!check_name("axis", axis->name, why)) {
            return false;
        }
        if (!axis->preset) {
            return fail(why, EXIT_BAD_INPUT, "axis %s needs a preset", axis->name);
        }
        axes++;
    }
    FOR_EACH (assay_family, family, problem->families) {
        if (!check_name("family", family->name, why)) {
            return false;
        }
    }
    const bool whole = problem->describe && problem->generate && problem->check &&
                       problem->rate_unit && problem->families && problem->families->size &&
                       axes > 0 && axes <= ASSAY_MAX_AXES;
    return whole ||
           fail(
               why, EXIT_BAD_INPUT,
               "problem %s needs describe, generate, check, a rate unit, a family and 1 to %d axes",
               problem->name, ASSAY_MAX_AXES);
}

static bool add_problem(catalog *known, const assay_problem *problem, failure *why)
{
    if (!check_name("problem", problem->name, why) || !check_problem(problem, why)) {
        return false;
    }
    if (catalog_problem(known, problem->name, why)) {
        return fail(why, EXIT_BAD_INPUT, "there is already a problem %s", problem->name);
    }
    known->entries = grow(known->entries, known->count, sizeof *known->entries);
    catalog_entry *entry = &known->entries[known->count++];
    *entry = (catalog_entry){.problem = problem};
    FOR_EACH (assay_variant, variant, problem->variants) {
        if (!add_variant(entry, variant, why)) {
            return false;
        }
    }
    return true;
}

static bool add_module(catalog *known, const assay_module *module, failure *why)
{
    if (!module) {
        return fail(why, EXIT_BAD_INPUT, "it does not define the symbol assay_plugin");
    }
    if (module->version != ASSAY_PLUGIN_VERSION) {
        return fail(why, EXIT_BAD_INPUT, "it has interface version %d, and this assay has %d",
                    module->version, ASSAY_PLUGIN_VERSION);
    }
    if (!CHECK_TABLE(module->problems, assay_problem, error_unit, why) ||
        !CHECK_TABLE(module->variants, assay_variant, estimate, why)) {
        return false;
    }
    FOR_EACH (assay_problem, problem, module->problems) {
        if (!add_problem(known, problem, why)) {
            return false;
        }
    }
    FOR_EACH (assay_variant, variant, module->variants) {
        const catalog_entry *entry =
            catalog_problem(known, variant->problem ? variant->problem : "", why);
        if (!entry || !add_variant(&known->entries[entry - known->entries], variant, why)) {
            return false;
        }
    }
    known->modules = grow(known->modules, known->module_count, sizeof(assay_module *));
    known->modules[known->module_count++] = module;
    return true;
}

/* A module stays loaded for good. */
static bool load_module(catalog *known, const char *path, failure *why)
{
    /* Without a slash, dlopen would search the system's folders. */
    char *exact = format_text("%s%s", strchr(path, '/') ? "" : "./", path);
    void *library = dlopen(exact, RTLD_NOW);
    free(exact);
    if (!library) {
        return fail(why, EXIT_BAD_INPUT, "%s", dlerror());
    }
    return add_module(known, dlsym(library, "assay_plugin"), why) || fail_at(why, "%s", path);
}

static int is_module(const struct dirent *file)
{
    return fnmatch("*.so", file->d_name, 0) == 0;
}

static void load_peers(catalog *known)
{
    char *folder = installed_path("lib/assay");
    struct dirent **files = NULL;
    const int count = scandir(folder, &files, is_module, alphasort);
    for (int i = 0; i < count; i++) {
        char *path = format_text("%s/%s", folder, files[i]->d_name);
        failure why;
        if (!load_module(known, path, &why)) {
            fprintf(stderr, "assay: leaving out a peer: %s\n", why.message);
        }
        free(path);
        free(files[i]);
    }
    free(files);
    free(folder);
}

bool catalog_open(catalog *known, char *const *plugins, size_t plugin_count, failure *why)
{
    *known = (catalog){0};
    for (size_t i = 0; builtin_problems[i]; i++) {
        if (!add_problem(known, builtin_problems[i], why)) {
            return false;
        }
    }
    load_peers(known);
    for (size_t i = 0; i < plugin_count; i++) {
        if (!load_module(known, plugins[i], why)) {
            return false;
        }
    }
    return true;
}

void catalog_close(catalog *known)
{
    for (size_t i = 0; i < known->count; i++) {
        free(known->entries[i].variants);
    }
    free(known->entries);
    free(known->modules);
}
