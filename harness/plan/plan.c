/* Where cases come from: a command's own settings, a suite's lines, or a problem's edge cases. */
#include "plan/plan.h"

#include "formats/headings.h"
#include "plan/patterns.h"
#include "plan/suite_line.h"
#include "support/memory.h"
#include "support/names.h"
#include "support/paths.h"
#include "support/redirect.h"

#include <search.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

static bool add_edge_cases(plan *to, const catalog_entry *entry, const char *lines,
                           const settings *args, failure *why)
{
    AUTO_FREE char *copy = format_text("%s", lines ? lines : "");
    char *rest = NULL;
    bool fine = true;
    for (char *line = strtok_r(copy, "\n", &rest); line && fine;
         line = strtok_r(NULL, "\n", &rest)) {
        CLEANUP(settings_free) settings merged = {0};
        fine = settings_add_line(&merged, line, why);
        if (fine && patterns_override(&merged, args, entry->problem)) {
            fine = plan_expand(to, entry, &merged, true, why);
        }
    }
    return fine;
}

/* A verification that names no size and no file gets the problem's own cases. */
static bool add_problem(plan *to, const catalog_entry *entry, const settings *args, failure *why)
{
    const assay_problem *problem = entry->problem;
    const setting *level = settings_find(args, "--level");
    const bool full = level && strcasecmp(level->values[0], "full") == 0;
    if (level && (level->count > 1 || (!full && strcasecmp(level->values[0], "quick") != 0))) {
        return fail_unknown(why, "level", level->values[level->count - 1],
                            &(name_list){"quick, full"});
    }
    if (to->timed || !problem->quick || settings_find(args, problem->axes->name) ||
        file_cache_combinations(args) > 0) {
        return plan_expand(to, entry, args, false, why);
    }
    /* Edge cases that the settings do not suit are skipped, so those must first be right alone. */
    CLEANUP(plan_free) plan alone = {0};
    const bool right = plan_expand(&alone, entry, args, false, why);
    return right && add_edge_cases(to, entry, problem->quick, args, why) &&
           (!full || add_edge_cases(to, entry, problem->full, args, why));
}

static bool has_axis(const assay_problem *problem, const char *name)
{
    bool found = false;
    FOR_EACH (assay_axis, axis, problem->axes) {
        found |= strcasecmp(axis->name, name) == 0;
    }
    return found;
}

/* Settings for several problems must keep working when one with other axes joins them. A key that
 * no problem has is a mistake, and is refused later. */
static bool lacks_axis(const catalog *known, const assay_problem *problem, const settings *args)
{
    for (size_t i = 0; i < args->count; i++) {
        const char *key = args->items[i].key;
        for (size_t other = 0; other < known->count && !has_axis(problem, key); other++) {
            if (has_axis(known->entries[other].problem, key)) {
                fprintf(stderr, "Leaving out %s, which has no axis %s.\n", problem->name, key);
                return true;
            }
        }
    }
    return false;
}

/* A lone word may be a problem with a mistake in its name, so it is no title. Spreadsheets may
 * begin with a line that names their separator. */
static bool is_title(const char *first_word, const char *rest)
{
    if (strcasecmp(first_word, "sep=") == 0) {
        return !rest || !*rest;
    }
    return rest && *rest && !strchr(first_word, '=') && !strchr(rest, '=') && !strstr(rest, "--") &&
           is_heading(rest);
}

static void notice_title(const text_file *file, const char *first_word, const char *rest)
{
    AUTO_FREE char *title = format_text("%s%s%s", first_word, rest ? " " : "", rest ? rest : "");
    notice_heading(file, file->line_number, file->line_number, title);
}

/* `merged` has the line's files already. */
static bool add_tidy_line(plan *to, const catalog *known, const text_file *file, char *line,
                          settings *merged, const settings *args, failure *why)
{
    const char *name = strsep(&line, " ,");
    const catalog_entry *entry = catalog_problem(known, name, why);
    if (merged->count == 0 && !*name) {
        return true;
    }
    if (merged->count == 0 && !entry && to->count == 0 && is_title(name, line)) {
        notice_title(file, name, line);
        return true;
    }
    const bool fine = entry && (!line || settings_add_line(merged, line, why));
    return fine && (!patterns_override(merged, args, entry->problem) ||
                    lacks_axis(known, entry->problem, args) || add_problem(to, entry, merged, why));
}

static bool add_suite_line(plan *to, const catalog *known, const text_file *file, char *line,
                           const settings *args, failure *why)
{
    CLEANUP(settings_free) settings merged = {0};
    return suite_line_take_paths(&merged, line, why) &&
           add_tidy_line(to, known, file, suite_line_tidy(line), &merged, args, why);
}

static bool add_suite(plan *to, const catalog *known, const char *path, const settings *args,
                      failure *why)
{
    text_file file;
    if (!text_file_open(&file, path, false, why)) {
        return false;
    }
    free(to->suite_text);
    to->suite_text = format_text("%s", file.unread);
    bool fine = true;
    for (char *line = NULL; fine && (line = text_file_next(&file));) {
        fine = add_suite_line(to, known, &file, line, args, why) || text_file_fail_at(&file, why);
    }
    text_file_close(&file);
    return fine && (to->count > 0 || refuse(why, "%s: the suite has no cases", path));
}

bool plan_add(plan *to, const catalog *known, const char *target, const settings *args,
              failure *why)
{
    if (!target && file_cache_combinations(args) > 0) {
        return refuse(why, "input= needs a problem or a suite before it");
    }
    if (!target) {
        for (size_t i = 0; i < known->count; i++) {
            const catalog_entry *entry = &known->entries[i];
            if (!lacks_axis(known, entry->problem, args) && !add_problem(to, entry, args, why)) {
                return fail_at(why, "%s", entry->problem->name);
            }
        }
        return to->count > 0 || refuse(why, "no problem has all of these axes");
    }
    const catalog_entry *entry = catalog_problem(known, target, why);
    if (entry) {
        return add_problem(to, entry, args, why);
    }
    free(to->suite_name);
    to->suite_name = format_text("%s", target);
    /* A folder, such as paper/, does not hide the suite of its name. */
    struct stat found;
    const bool is_file = stat(path_to_read(target), &found) == 0 && !S_ISDIR(found.st_mode);
    if (strpbrk(target, "./") || strcmp(target, "-") == 0 || is_file) {
        return add_suite(to, known, target, args, why);
    }
    AUTO_FREE char *relative = format_text("share/assay/suites/%s.suite", target);
    AUTO_FREE char *installed = installed_path(relative);
    const failure unknown = *why;
    return access(installed, F_OK) == 0
               ? add_suite(to, known, installed, args, why)
               : fail(why, unknown.status, "%s, or name a suite", unknown.message);
}

void plan_allow_repeats(plan *work)
{
    const double seconds = 0.5;
    planned_case *end = work->cases + work->count;
    for (planned_case *first = work->cases, *next = first; first < end; first = next) {
        while (next < end && next->test_case.problem == first->test_case.problem) {
            next++;
        }
        for (planned_case *planned = first; planned < next; planned++) {
            planned->limits.repeat_seconds = seconds / (double)(next - first);
        }
    }
}

bool plan_compile(const plan *work, failure *why)
{
    AUTO_FREE configured_variant *wanted = NULL;
    size_t count = 0;
    for (const planned_case *c = work->cases; c < work->cases + work->count; c++) {
        for (const planned_row *row = c->rows; row < c->rows + c->row_count; row++) {
            if (row->configuration != 0 && !row->too_slow && !row_declined(&c->test_case, row)) {
                wanted = grow(wanted, count, sizeof *wanted);
                wanted[count++] = (configured_variant){row->variant, row->configuration};
            }
        }
    }
    return source_prepare(wanted, count, why);
}

static void keep(void *listed)
{
    (void)listed;
}

void plan_free(plan *work)
{
    tdestroy(work->seen, keep);
    for (size_t i = 0; i < work->count; i++) {
        free(work->listed[i]->args);
        free(work->listed[i]);
    }
    free(work->listed);
    for (size_t i = 0; i < work->space_count; i++) {
        space_free(work->spaces[i]);
        free(work->spaces[i]);
    }
    free(work->spaces);
    free(work->cases);
    free(work->suite_name);
    free(work->suite_text);
    file_cache_free(&work->cache);
}
