#include "cli/commands.h"
#include "engine/direct.h"
#include "problems/problems.h"
#include "support/memory.h"

#include <stdio.h>
#include <stdlib.h>

enum { OPTION_PLUGIN = 256 };

typedef struct {
    char **paths;
    size_t count;
} plugin_list;

static error_t take_option(int key, char *argument, struct argp_state *state)
{
    plugin_list *plugins = state->input;
    if (key != OPTION_PLUGIN) {
        return ARGP_ERR_UNKNOWN;
    }
    plugins->paths[plugins->count++] = argument;
    return 0;
}

static const char *or_empty(const char *text)
{
    return text ? text : "";
}

static void list_variants(const catalog_entry *entry)
{
    problem_case usual;
    failure why;
    const bool settled = case_default(&usual, entry->problem, entry->problem->families, &why);
    for (size_t i = 0; i < entry->variant_count; i++) {
        const assay_variant *variant = entry->variants[i];
        printf("    %-17s %-10s %s", variant->name, role_name(variant->role),
               device_name(variant_device(variant)));
        if (settled && !direct_probe(&usual, variant, &why)) {
            printf("  cannot run here: %s", why.message);
        }
        putchar('\n');
    }
}

static void list_problem(const catalog_entry *entry)
{
    const assay_problem *problem = entry->problem;
    printf("%s: %s, in %s\n  axes, with their defaults first\n", problem->name,
           or_empty(problem->summary), problem->rate_unit);
    FOR_EACH (assay_axis, axis, problem->axes) {
        const int width = printf("    %s=%s", axis->name, axis->preset);
        printf("%*s %s\n", width < 21 ? 21 - width : 1, "", or_empty(axis->summary));
    }
    puts("  families");
    FOR_EACH (assay_family, family, problem->families) {
        printf("    %-17s %s\n", family->name, or_empty(family->summary));
    }
    puts("  variants");
    list_variants(entry);
}

bool command_list(int argc, char **argv, failure *why)
{
    static const struct argp_option options[] = {
        {"plugin", OPTION_PLUGIN, "FILE", .doc = "load variants or problems from a module"}, {0}};
    static const struct argp parser = {options, take_option, "[PROBLEM]",
                                       .doc = "Lists problems with their axes, families and "
                                              "variants, and why a variant cannot run here."};
    plugin_list plugins = {allocate((size_t)argc, sizeof(char *)), 0};
    char **names = NULL;
    const int count = parse_options(&parser, argc, argv, &plugins, &names);
    catalog known = {0};
    bool fine = (count <= 1 || fail(why, EXIT_BAD_INPUT, "list takes at most one problem")) &&
                catalog_open(&known, builtin_problems, plugins.paths, plugins.count, why);
    const catalog_entry *only = fine && count ? catalog_problem(&known, names[0], why) : NULL;
    fine = fine && (only || !count);
    for (size_t i = 0; fine && i < known.count; i++) {
        if (!only || only == &known.entries[i]) {
            printf("%s", !only && i > 0 ? "\n" : "");
            list_problem(&known.entries[i]);
        }
    }
    catalog_close(&known);
    free(plugins.paths);
    return fine;
}
