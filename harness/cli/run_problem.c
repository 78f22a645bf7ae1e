#include "cli/run_problem.h"

#include "formats/matrix_file.h"
#include "formats/notice.h"
#include "support/memory.h"
#include "support/names.h"

#include <stdio.h>

/* Which arrays there are depends on the choices among the settings. */
static bool add_files(settings *args, const assay_problem *problem, char *const *operands,
                      failure *why)
{
    const char *given[ASSAY_MAX_AXES] = {0};
    case_given(given, problem, args);
    problem_case partial;
    bool fine = case_from_choices(&partial, problem, given, why);
    for (int array = -1; fine && *operands; operands++) {
        if (is_run_setting(*operands)) {
            continue;
        }
        if (!case_next_file(&partial, &array)) {
            return refuse(why, "%s has no input left for %s", problem->name, *operands);
        }
        AUTO_FREE char *key = case_file_key(&partial, array);
        fine = settings_put(args, key, *operands, why);
    }
    return fine;
}

static bool plan_one_case(plan *to, settings *args, const run_request *asked, failure *why)
{
    const catalog_entry *entry = catalog_problem(&asked->command->known, asked->operation, why);
    bool fine = !asked->variant || settings_put(args, "variant", asked->variant, why);
    for (char *const *operand = asked->files; fine && *operand; operand++) {
        fine = !is_run_setting(*operand) || settings_add(args, *operand, why);
    }
    if (!fine || !add_files(args, entry->problem, asked->files, why)) {
        return false;
    }
    if (file_cache_combinations(args) == 0 && !settings_find(args, "family")) {
        return refuse(why, "%s needs a file, or family=%s for a generated input",
                      entry->problem->name, entry->problem->families->name);
    }
    for (size_t i = 0; i < args->count; i++) {
        if (args->items[i].count > 1) {
            return refuse(why, "run takes one value of %s", args->items[i].key);
        }
    }
    return plan_expand(to, entry, args, false, why) &&
           (to->count == 1 || refuse(why, "that makes %zu cases, and run does one", to->count));
}

/* Marks the outputs to be given, and counts them; 0 after a failure. */
static int choose_outputs(bool *chosen, const run_request *asked, const assay_array *arrays,
                          failure *why)
{
    const char *name = run_option(asked, "array");
    name_list valid = {0};
    int count = 0;
    for (int i = 0; i < ASSAY_MAX_ARRAYS; i++) {
        if (arrays[i].use && !arrays[i].type) {
            notice("%s has no element type, so it is taken to hold %s", arrays[i].name,
                   type_name(array_type(&arrays[i])));
        }
        if (array_is_written(&arrays[i])) {
            name_list_add(&valid, arrays[i].name);
            chosen[i] = !name || strcmp(name, arrays[i].name) == 0;
            count += chosen[i];
        }
    }
    if (count > 1 && asked->output) {
        return refuse(why, "-o needs --array with one of %s", valid.text);
    }
    return count ? count : fail_unknown(why, "output", name ? name : "", &valid);
}

static bool give_outputs(const run_request *asked, const problem_case *test_case, planned_row row,
                         failure *why)
{
    const assay_array *arrays = test_case->layout.arrays;
    bool chosen[ASSAY_MAX_ARRAYS] = {0};
    const int count = choose_outputs(chosen, asked, arrays, why);
    CLEANUP(run_answer_free) run_answer answer = {0};
    bool fine = count > 0 && run_row(&answer, asked, test_case, row, why);
    for (int i = 0; fine && i < ASSAY_MAX_ARRAYS; i++) {
        if (chosen[i] && count > 1) {
            printf("# %s\n", arrays[i].name);
        }
        fine = !chosen[i] || matrix_file_write(asked->output, &answer.arrays[i], why);
    }
    return fine;
}

bool run_problem(const run_request *asked, failure *why)
{
    CLEANUP(settings_free) settings args = {0};
    CLEANUP(plan_free) plan work = {.unchecked = !asked->check};
    bool fine = plan_one_case(&work, &args, asked, why);
    const planned_case *planned = work.cases;
    if (fine && planned) {
        planned_row row = planned->rows[0];
        fine = settings_find(&args, "variant") ||
               run_choose_row(&row, asked, &planned->test_case, why);
        /* The plan has a row for each variant, with the threads that were asked for. */
        for (size_t i = 0; i < planned->row_count; i++) {
            row = planned->rows[i].variant == row.variant ? planned->rows[i] : row;
        }
        fine = fine && give_outputs(asked, &planned->test_case, row, why);
    }
    return fine;
}
