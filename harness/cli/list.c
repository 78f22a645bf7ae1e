#include "cli/options.h"
#include "engine/direct.h"

#include <stdio.h>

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
        FOR_EACH (assay_param, param, APPENDED(variant, params)) {
            printf("      param.%s=%s", param->name, param->values);
            printf("%s%s\n", param->preset ? ", by default " : "", or_empty(param->preset));
        }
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

static bool list(invocation *asked, failure *why)
{
    if (asked->operand_count > 1) {
        return refuse(why, "list takes at most one problem");
    }
    const catalog *known = &asked->known;
    const char *name = *asked->operands;
    const catalog_entry *only = name ? catalog_problem(known, name, why) : NULL;
    const bool fine = (only || !name) && require_gpu(asked, NULL, why);
    for (size_t i = 0; fine && i < known->count; i++) {
        if (!only || only == &known->entries[i]) {
            printf("%s", !only && i > 0 ? "\n" : "");
            list_problem(&known->entries[i]);
        }
    }
    return fine;
}

bool command_list(int argc, char **argv, failure *why)
{
    static const struct argp_option options[] = {PLUGIN_OPTION, DEVICE_OPTION, {0}};
    static const struct argp parser = {options, .args_doc = "[PROBLEM]",
                                       .doc = "Lists problems with their axes, families and "
                                              "variants, and why a variant cannot run here."};
    return command_main(parser, argc, argv, list, why);
}
