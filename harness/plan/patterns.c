#include "plan/patterns.h"

#include "support/memory.h"
#include "support/names.h"
#include "support/string_list.h"

#include <fnmatch.h>
#include <strings.h>

static bool is_exclusion(const char *value)
{
    return *value == '-';
}

static bool is_pattern(const char *value)
{
    return strpbrk(value, "*?[") != NULL;
}

static size_t count_values(const setting *item, bool (*counts)(const char *value))
{
    size_t count = 0;
    for (size_t i = 0; i < item->count; i++) {
        count += counts(item->values[i]);
    }
    return count;
}

static bool only_excludes(const setting *item)
{
    return item && count_values(item, is_exclusion) == item->count;
}

static bool matches(const char *pattern, const char *name)
{
    return fnmatch(pattern, name, FNM_CASEFOLD) == 0;
}

static bool is_excluded(const setting *item, const char *name)
{
    bool excluded = false;
    for (size_t i = 0; i < item->count; i++) {
        excluded |= is_exclusion(item->values[i]) && matches(item->values[i] + 1, name);
    }
    return excluded;
}

/* Adds the names that match and are not excluded, and fails if none even matches. */
static bool add_matches(string_list *chosen, const setting *item, const char *pattern,
                        const string_list *names, failure *why)
{
    name_list valid = {0};
    bool any = false;
    for (size_t i = 0; i < names->count; i++) {
        name_list_add(&valid, names->items[i]);
        any |= matches(pattern, names->items[i]);
        if (matches(pattern, names->items[i]) && !is_excluded(item, names->items[i])) {
            strings_include(chosen, names->items[i]);
        }
    }
    return any || fail_unknown(why, item->key, pattern, &valid);
}

static bool expand(settings *args, const char *key, const string_list *names, failure *why)
{
    const setting *item = settings_find(args, key);
    if (!item || count_values(item, is_exclusion) + count_values(item, is_pattern) == 0) {
        return true;
    }
    string_list chosen = {0};
    bool fine = !only_excludes(item) || add_matches(&chosen, item, "*", names, why);
    for (size_t i = 0; fine && i < item->count; i++) {
        const char *value = item->values[i];
        fine = add_matches(&chosen, item, value + is_exclusion(value), names, why);
    }
    AUTO_FREE char *values = strings_join(&chosen, ",");
    return fine && (*values || refuse(why, "the exclusions leave no %s", key)) &&
           settings_put(args, key, values, why);
}

bool patterns_expand(settings *args, const catalog_entry *entry, failure *why)
{
    CLEANUP(strings_free) string_list variants = {0};
    CLEANUP(strings_free) string_list families = {0};
    for (size_t i = 0; i < entry->variant_count; i++) {
        strings_add(&variants, entry->variants[i]->name);
    }
    FOR_EACH (assay_family, family, entry->problem->families) {
        strings_add(&families, family->name);
    }
    return expand(args, "variant", &variants, why) && expand(args, "family", &families, why);
}

bool patterns_override(settings *line, const settings *args, const assay_problem *problem)
{
    const setting *asked = settings_find(args, "family");
    const setting *own = settings_find(line, "family");
    const bool narrows = only_excludes(asked);
    string_list kept = {0};
    for (size_t i = 0; narrows && i < setting_count(own); i++) {
        const char *name = own ? own->values[i] : problem->families->name;
        if (!is_excluded(asked, name)) {
            strings_add(&kept, name);
        }
    }
    AUTO_FREE char *families = strings_join(&kept, ",");
    settings_override(line, args);
    return !narrows || (*families && settings_put(line, "family", families, &(failure){0}));
}

bool patterns_name_variant(const settings *args, const char *name)
{
    const setting *item = settings_find(args, "variant");
    bool named = false;
    for (size_t i = 0; item && i < item->count; i++) {
        named |= strcasecmp(item->values[i], name) == 0;
    }
    return named;
}
