/* Every combination of a line's values, as cases with their rows. */
#include "plan/plan.h"

#include "plan/patterns.h"
#include "plan/prototype.h"
#include "plan/survey.h"
#include "support/memory.h"
#include "support/names.h"
#include "support/string_list.h"

#include <math.h>
#include <search.h>
#include <stdlib.h>

enum { DEFAULT_SEED = 1 };

/* A variant is skipped if one call should take longer than this, or than a larger budget. */
static const double SLOW_SECONDS = 1;

const char *const plan_options[] = {"--budget",    "--level",  "--samples",
                                    "--timeout",   "--draws",  "--roofline",
                                    "--max-bytes", "--rounds", NULL};

/* A variant that lacks a parameter ignores it, but some variant must have it. */
static bool check_param(const catalog_entry *entry, const char *name, failure *why)
{
    CLEANUP(strings_free) string_list names = {0};
    name_list valid = {0};
    for (size_t i = 0; i < entry->variant_count; i++) {
        FOR_EACH (assay_param, param, APPENDED(entry->variants[i], params)) {
            if (strcasecmp(param->name, name) == 0) {
                return true;
            }
            if (strings_include(&names, param->name)) {
                name_list_add(&valid, param->name);
            }
        }
    }
    return names.count ? fail_unknown(why, "parameter", name, &valid)
                       : refuse(why, "no variant of %s has parameters", entry->problem->name);
}

static bool check_key(const catalog_entry *entry, const char *key, failure *why)
{
    if (param_of_key(key)) {
        return check_param(entry, param_of_key(key), why);
    }
    static const char *const keys[] = {"variant", "family", "input", "seed",
                                       "threads", "cache",  NULL};
    const bool option = *key == '-';
    name_list valid = {0};
    bool known = is_input_key(key);
    FOR_EACH (assay_axis, axis, option ? NULL : entry->problem->axes) {
        known |= strcasecmp(axis->name, key) == 0;
        name_list_add(&valid, axis->name);
    }
    for (const char *const *name = option ? plan_options : keys; *name; name++) {
        known |= strcasecmp(*name, key) == 0;
        name_list_add(&valid, *name);
    }
    return known || fail_unknown(why, option ? "option" : "key", key, &valid);
}

static int by_args(const void *a, const void *b)
{
    return strcmp(((const listed_case *)a)->args, ((const listed_case *)b)->args);
}

/* The row like this one, in the case or in those that repeat it; NULL if there is none. */
static planned_row *find_row(listed_case *listed, const planned_row *row)
{
    for (; listed; listed = listed->again) {
        for (planned_row *old = listed->rows; old < listed->rows + listed->row_count; old++) {
            if (old->variant == row->variant && old->threads == row->threads &&
                old->warm == row->warm && old->configuration == row->configuration &&
                old->tuning == row->tuning) {
                return old;
            }
        }
    }
    return NULL;
}

/* Rows that the plan has already are left out. */
static void add_case(plan *to, const planned_case *prototype, const settings *asked)
{
    listed_case *listed = allocate(1, sizeof *listed + prototype->row_count * sizeof(planned_row));
    listed->args = case_args(&prototype->test_case);
    listed_case *const *found = tfind(listed, &to->seen, by_args);
    listed_case *first = found ? *found : NULL;
    for (size_t i = 0; i < prototype->row_count; i++) {
        planned_row row = prototype->rows[i];
        row.too_slow = !patterns_name_variant(asked, row.variant->name) &&
                       case_estimate(&prototype->test_case, row.variant, row.threads) >
                           fmax(SLOW_SECONDS, prototype->limits.budget);
        planned_row *old = find_row(first, &row);
        old = old ? old : find_row(listed, &row);
        if (old) {
            old->too_slow = old->too_slow && row.too_slow;
        } else {
            listed->rows[listed->row_count++] = row;
        }
    }
    if (listed->row_count == 0) {
        free(listed->args);
        free(listed);
        return;
    }
    if (first) {
        listed->again = first->again;
        first->again = listed;
    } else {
        tsearch(listed, &to->seen, by_args);
    }
    const planned_case planned = {prototype->test_case, prototype->limits, listed->rows,
                                  listed->row_count};
    if (!to->list_only) {
        to->cases = grow(to->cases, to->count, sizeof *to->cases);
        to->cases[to->count] = planned;
    }
    to->listed = grow(to->listed, to->count, sizeof(listed_case *));
    to->listed[to->count++] = listed;
}

/* A line's settings, and what its cases share. */
typedef struct {
    plan *to;
    const assay_problem *problem;
    const settings *asked, *args; /* as given, and with their patterns expanded */
    planned_case prototype;
    survey_limits survey;
} expansion;

static void add_resolved(expansion *line)
{
    add_case(line->to, &line->prototype, line->asked);
}

/* Where a file has several shapes, an axis picks among them, and is refused if it suits none. */
static bool add_files(expansion *line, const char *const *given, uint64_t seed, size_t index,
                      failure *why)
{
    problem_case *test_case = &line->prototype.test_case;
    file_choice choice;
    if (!case_from_choices(test_case, line->problem, given, why) ||
        !file_cache_choose(&choice, &line->to->cache, test_case, line->args, index, why)) {
        return false;
    }
    bool any = false;
    for (size_t i = 0; i < choice.shape_count; i++) {
        choice.input.shapes[choice.first] = choice.shapes[i];
        if (case_fit(test_case, line->problem, &choice.input, seed, given, why)) {
            add_resolved(line);
            any = true;
        } else if (!test_case->contradicted) {
            return false;
        }
    }
    return any;
}

static bool add_survey(expansion *line, survey drawing, failure *why)
{
    if (line->to->count + (size_t)drawing.limits.draws > MAX_CASES) {
        return refuse(why, "the draws make more than %d cases", MAX_CASES);
    }
    for (int64_t i = 0; i < drawing.limits.draws; i++) {
        if (!survey_next(&drawing, &line->prototype.test_case, why)) {
            return false;
        }
        add_resolved(line);
    }
    return true;
}

/* Combination `index`, in which the first axis changes fastest. */
static bool add_combination(expansion *line, size_t index, failure *why)
{
    const char *given[ASSAY_MAX_AXES] = {0};
    size_t count = 0;
    FOR_EACH (assay_axis, axis, line->problem->axes) {
        const setting *item = settings_find(line->args, axis->name);
        given[count++] = item ? item->values[index % item->count] : NULL;
        index /= setting_count(item);
    }
    const setting *families = settings_find(line->args, "family");
    const size_t files = (size_t)file_cache_combinations(line->args);
    const size_t origins = files ? files : setting_count(families);
    int64_t seed = DEFAULT_SEED;
    line->prototype.test_case.undefined = false;
    if (!setting_integer(&seed, settings_find(line->args, "seed"), index / origins, 0, INT64_MAX,
                         why)) {
        return false;
    }
    if (files) {
        return add_files(line, given, (uint64_t)seed, index % origins, why);
    }
    const assay_family *family =
        families ? problem_family(line->problem, families->values[index % origins], why)
                 : line->problem->families;
    if (family && survey_is_asked(given)) {
        return add_survey(
            line, (survey){line->survey, line->problem, family, (uint64_t)seed, .given = given},
            why);
    }
    if (!family || !case_resolve(&line->prototype.test_case, line->problem, family, (uint64_t)seed,
                                 given, why)) {
        return false;
    }
    add_resolved(line);
    return true;
}

bool plan_expand(plan *to, const catalog_entry *entry, const settings *asked, bool lenient,
                 failure *why)
{
    const assay_problem *problem = entry->problem;
    CLEANUP(settings_free) settings expanded = {0};
    const settings *args = &expanded;
    settings_override(&expanded, asked);
    if (!patterns_expand(&expanded, entry, why)) {
        return false;
    }
    for (size_t i = 0; i < args->count; i++) {
        if (!check_key(entry, args->items[i].key, why)) {
            return false;
        }
    }
    const double files = file_cache_combinations(args);
    if (files > 0 && settings_find(args, "family")) {
        return refuse(why, "a case has a family or an input, so give only one");
    }
    if (files > 0 && !to->unchecked && !problem_checks_any_data(problem)) {
        return refuse(
            why, "%s takes no input files for a check, which may hold only for its own families",
            problem->name);
    }
    double combinations = fmax(files, (double)setting_count(settings_find(args, "family"))) *
                          (double)setting_count(settings_find(args, "seed"));
    FOR_EACH (assay_axis, axis, problem->axes) {
        combinations *= (double)setting_count(settings_find(args, axis->name));
    }
    if (combinations + (double)to->count > MAX_CASES) {
        return refuse(why, "that makes %.3g cases, and the most is %d",
                      combinations + (double)to->count, MAX_CASES);
    }
    expansion line = {to, problem, asked, .args = args};
    bool fine = prototype_read(&line.prototype, to, entry, args, why) &&
                survey_read_limits(&line.survey, args, why);
    for (size_t i = 0; fine && i < (size_t)combinations; i++) {
        fine = add_combination(&line, i, why) || (lenient && line.prototype.test_case.undefined);
    }
    free(line.prototype.rows);
    return fine;
}
