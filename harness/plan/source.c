#include "plan/source.h"

#include "plan/relabel.h"
#include "support/memory.h"
#include "support/prefix.h"
#include "support/redirect.h"

#include <dlfcn.h>
#include <stdio.h>
#include <strings.h>
#include <unistd.h>

static plugin_source *sources;

const assay_module *module_load(const char *path, const char *name, failure *why)
{
    /* Without a slash, dlopen would search the system's folders. */
    AUTO_FREE char *exact = format_text("%s%s", strchr(path, '/') ? "" : "./", path);
    void *library = dlopen(exact, RTLD_NOW);
    const assay_module *module = library ? dlsym(library, "assay_plugin") : NULL;
    if (!library) {
        const char *error = dlerror();
        const bool is_own = starts_with(error, exact) && strcmp(path, name) != 0;
        refuse(why, "cannot load %s%s", is_own ? name : "", error + (is_own ? strlen(exact) : 0));
    } else if (!module) {
        refuse(why, "%s: it does not define the symbol assay_plugin", name);
    }
    return module;
}

/* Takes over `macros`. */
static void add_build(plugin_source *source, char *macros)
{
    source->builds = grow(source->builds, source->build_count, sizeof *source->builds);
    source->builds[source->build_count++] = (compilation){.macros = macros};
}

const plugin_source *source_open(const char *path, const char *flags, failure *why)
{
    plugin_source *source = allocate(1, sizeof *source);
    *source = (plugin_source){format_text("%s", path), .next = sources};
    sources = source;
    add_build(source, allocate(1, 1));
    if ((access(path_to_read(path), R_OK) != 0 && !fail_errno(why, path)) ||
        !compiler_open(&source->compiler, path, flags, why) ||
        !compiler_run(&source->compiler, source->builds, 1, why)) {
        return NULL;
    }
    const compilation *first = source->builds;
    fputs(first->messages ? first->messages : "", stderr);
    if (!first->module) {
        refuse(why, "%s does not compile", path);
        return NULL;
    }
    source->module = module_load(first->module, path, why);
    return source->module ? source : NULL;
}

/* `problem` may be NULL, to find the one variant at `like`'s own address. */
static const assay_variant *find_in(const assay_variant *table, const char *owner,
                                    const char *problem, const assay_variant *like)
{
    FOR_EACH (assay_variant, variant, table) {
        if (problem ? strcasecmp(owner ? owner : variant->problem, problem) == 0 &&
                          strcmp(variant->name, like->name) == 0
                    : variant == like) {
            return variant;
        }
    }
    return NULL;
}

static const assay_variant *find_variant(const assay_module *module, const char *problem,
                                         const assay_variant *like)
{
    const assay_variant *found = find_in(module->variants, NULL, problem, like);
    FOR_EACH (assay_problem, own, module->problems) {
        found = found ? found : find_in(own->variants, own->name, problem, like);
    }
    return found;
}

/* NULL if it came compiled. */
static plugin_source *source_of(const assay_variant *variant)
{
    plugin_source *source = sources;
    while (source && !(source->module && find_variant(source->module, NULL, unlabelled(variant)))) {
        source = source->next;
    }
    return source;
}

/* Those that differ from the values with which `compiled` was compiled. */
static char *macros_of(configured_variant wanted, const assay_variant *compiled)
{
    const param_values values = params_of(wanted.variant, wanted.configuration);
    const param_values presets = params_of(compiled, 0);
    char *macros = allocate(1, 1);
    size_t i = 0;
    FOR_EACH (assay_param, param, APPENDED(wanted.variant, params)) {
        if (param->macro && strcmp(values.values[i].text, presets.values[i].text) != 0) {
            macros = extend_text(macros, "%s%s=%s", *macros ? " " : "", param->macro,
                                 values.values[i].text);
        }
        i++;
    }
    return macros;
}

static const compilation *find_build(const plugin_source *source, const char *macros)
{
    for (size_t i = 0; i < source->build_count; i++) {
        if (strcmp(source->builds[i].macros, macros) == 0) {
            return &source->builds[i];
        }
    }
    return NULL;
}

/* Many configurations tend to fail alike, so only the first one's messages are shown. */
static void show_first_error(const plugin_source *source, size_t first_new)
{
    size_t i = 0;
    while (i < source->build_count && source->builds[i].module) {
        i++;
    }
    if (i >= first_new && i < source->build_count) {
        fprintf(stderr, "%s does not compile with %s:\n%s", source->path, source->builds[i].macros,
                source->builds[i].messages);
    }
}

static bool prepare_source(plugin_source *source, const configured_variant *wanted, size_t count,
                           failure *why)
{
    const size_t first_new = source->build_count;
    for (const configured_variant *w = wanted; w < wanted + count; w++) {
        AUTO_FREE char *macros = macros_of(*w, w->variant);
        if (!find_build(source, macros) && source_of(w->variant) == source) {
            add_build(source, format_text("%s", macros));
        }
    }
    if (source->build_count == first_new) {
        return true;
    }
    if (!compiler_run(&source->compiler, source->builds + first_new,
                      source->build_count - first_new, why)) {
        return false;
    }
    show_first_error(source, first_new);
    return compilation_is_current(source->builds) ||
           refuse(why, "%s or one of its headers has changed since this run began", source->path);
}

bool source_prepare(const configured_variant *wanted, size_t count, failure *why)
{
    for (const configured_variant *w = wanted; w < wanted + count; w++) {
        AUTO_FREE char *macros = macros_of(*w, w->variant);
        if (*macros && !source_of(w->variant)) {
            return refuse(why, "%s must be compiled again for %s; give its source to --plugin",
                          w->variant->name, macros);
        }
    }
    bool fine = true;
    for (plugin_source *source = sources; fine && source; source = source->next) {
        fine = prepare_source(source, wanted, count, why);
    }
    return fine;
}

bool source_check_space(const assay_variant *variant, const param_space *space, failure *why)
{
    for (const param_range *p = space->params; p < space->params + space->count; p++) {
        if (p->declared->macro && (p->count > 1 || p->choices->term != 0) && !source_of(variant)) {
            return refuse(why,
                          "%s must be compiled again for each %s; give its source to --plugin, or "
                          "add param.%s=%s",
                          variant->name, p->declared->macro, p->declared->name,
                          p->declared->preset);
        }
    }
    return true;
}

/* The compiler's first line that speaks of an error, or else its first. */
static void fail_to_compile(const compilation *build, failure *why)
{
    const char *text = build->messages ? build->messages : "";
    const char *error = strstr(text, "error");
    const char *start = error ? memrchr(text, '\n', (size_t)(error - text)) : NULL;
    start = start ? start + 1 : text;
    refuse(why, "does not compile: %.*s", (int)strcspn(start, "\n"), start);
}

const assay_variant *source_variant(const char *problem, configured_variant wanted, failure *why)
{
    AUTO_FREE char *macros = macros_of(wanted, wanted.variant);
    if (!*macros) {
        return wanted.variant;
    }
    if (!source_prepare(&wanted, 1, why)) {
        return NULL;
    }
    const plugin_source *source = source_of(wanted.variant);
    const compilation *build = find_build(source, macros);
    const assay_module *module =
        build->module ? module_load(build->module, source->path, why) : NULL;
    if (!build->module) {
        fail_to_compile(build, why);
    }
    if (!module) {
        return NULL;
    }
    const assay_variant *found = find_variant(module, problem, unlabelled(wanted.variant));
    AUTO_FREE char *ignored = found ? macros_of(wanted, found) : NULL;
    if (!found) {
        refuse(why, "with %s, the source has no such variant", macros);
    } else if (*ignored) {
        refuse(why, "the source overrides %s; define its default under #ifndef", ignored);
    }
    return found && !*ignored ? found : NULL;
}
