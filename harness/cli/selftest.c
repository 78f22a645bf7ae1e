/* Runs the wrong kernels, and holds each row against what its problem's table expects. */
#include "cli/selftest_check.h"
#include "cli/serve.h"
#include "engine/rounds.h"
#include "engine/sanitizers.h"
#include "problems/builtin.h"
#include "results/doubt.h"
#include "selftest/scale.h"
#include "support/memory.h"
#include "support/paths.h"
#include "support/shell.h"
#include "support/statistics.h"

#include <stdio.h>
#include <stdlib.h>

#ifdef ASSAY_CUDA
enum { HAS_CUDA = 1 };
#else
enum { HAS_CUDA = 0 };
#endif

typedef struct {
    const char *problem;
    const selftest_case *table_row;
    size_t index; /* in the plan */
} chosen_case;

typedef struct {
    chosen_case *cases;
    size_t count;
    int counts[GRADES];
    char *server; /* the sanitizers' command */
} selftest;

/* The path is not part of the case's line, since the installation's folder may have spaces. */
static bool add_input(settings *args, const selftest_case *s, failure *why)
{
    if (!s->input) {
        return true;
    }
    AUTO_FREE char *path = extend_text(installed_path("share/assay/selftest"), "/%s", s->input);
    return settings_put(args, "input", path, why);
}

/* Adds one case, with a row for each kernel. */
static bool plan_case(plan *to, catalog *known, const char *problem, const selftest_case *s,
                      failure *why)
{
    const catalog_entry *entry = catalog_problem(known, problem, why);
    AUTO_FREE char *line = format_text("%s%s variant=", to->timed ? "--samples 1 " : "", s->args);
    bool fine = true;
    for (const expectation *next = s->kernels; fine && next->variant.name; next++) {
        line = extend_text(line, "%s%s", next > s->kernels ? "," : "", next->variant.name);
        fine = catalog_variant(entry, next->variant.name, why) ||
               catalog_add_variant(known, problem, &next->variant, why);
    }
    CLEANUP(settings_free) settings args = {0};
    fine = fine && settings_add_line(&args, line, why) && add_input(&args, s, why) &&
           plan_add(to, known, problem, &args, why);
    if (fine) { /* as if it were verified alone */
        plan_allow_repeats(&(plan){.cases = &to->cases[to->count - 1], .count = 1});
    }
    return fine;
}

static double least_sample(const outcome *row)
{
    return row->sample_count > 0 ? summarise(row->seconds, row->sample_count).least : 0;
}

static grade grade_row(const expectation *expected, const outcome *row)
{
    const bool as_expected = row->status == expected->status &&
                             strcmp(row->verdict.check, expected->check) == 0 &&
                             strstr(row->verdict.note, expected->note) &&
                             (!expected->call || row->calls == expected->call) &&
                             least_sample(row) >= expected->least_seconds;
    if (as_expected) {
        return expected->fault ? CAUGHT : PASSED;
    }
    return expected->fault && row->status == ROW_PASS ? MISSED : WRONG;
}

static void begin_line(selftest *test, grade found, const expectation *expected)
{
    test->counts[found]++;
    printf("  %-7s %-17s %-36s", grade_name(found), expected->variant.name,
           expected->fault ? expected->fault : "is honest");
}

static void print_reason(row_status status, const char *check, const char *note, int call)
{
    printf("%s", status_name(status));
    if (*check) {
        printf(" (%s)", check);
    }
    if (call) {
        printf(" in call %d", call);
    }
    if (*note) {
        printf(": %s", note);
    }
}

static void print_row(selftest *test, const expectation *expected, const outcome *row)
{
    const grade found = grade_row(expected, row);
    begin_line(test, found, expected);
    print_reason(row->status, row->verdict.check, row->verdict.note,
                 expected->call ? row->calls : 0);
    if (expected->least_seconds > 0) {
        printf(", timed at %.3g ms", 1e3 * least_sample(row));
    }
    if (found == MISSED || found == WRONG) {
        printf("\n          it should be: ");
        print_reason(expected->status, expected->check, expected->note, expected->call);
        if (expected->least_seconds > 0) {
            printf(", timed at %.3g ms or more", 1e3 * expected->least_seconds);
        }
    }
    putchar('\n');
}

/* Returns the reason if a tool cannot run, for the caller to free. */
static char *sanitize(const selftest *test, const planned_case *planned, outcome *rows)
{
    sanitizers tools = {.server = test->server};
    failure why;
    const bool fine = sanitizers_run(&tools, planned, rows, &why);
    sanitizers_stop(&tools);
    return fine ? NULL : format_text("%s", why.message);
}

static bool grade_case(selftest *test, worker *w, chosen_case chosen, failure *why)
{
    const selftest_case *s = chosen.table_row;
    const char *no_gpu = w->shared->machine.no_gpu;
    const bool skipped = s->on_gpu && *no_gpu;
    printf("%s%s %s%s%s%s\n", s->command == SWEPT ? "" : "verify ", chosen.problem, s->args,
           s->input ? " input=" : "", s->input ? s->input : "",
           s->command == SANITIZED ? " --sanitize" : "");
    fflush(stdout);
    AUTO_FREE outcome *rows = skipped ? NULL : rounds_run_case(w, chosen.index, why);
    if (!skipped && !rows) {
        return false;
    }
    AUTO_FREE char *no_tool = NULL;
    if (!skipped) {
        const planned_case *planned = &w->plan->cases[chosen.index];
        doubt_rows(&w->shared->machine, planned, rows);
        no_tool = s->command == SANITIZED ? sanitize(test, planned, rows) : NULL;
    }
    for (size_t i = 0; s->kernels[i].variant.name; i++) {
        if (skipped || no_tool) {
            begin_line(test, SKIPPED, &s->kernels[i]);
            puts(skipped ? no_gpu : no_tool);
        } else {
            print_row(test, &s->kernels[i], &rows[i]);
        }
    }
    return true;
}

static bool conclude(const selftest *test, failure *why)
{
    const int *counts = test->counts;
    printf("%d wrong kernels caught, %d honest ones passed, %d skipped\n", counts[CAUGHT],
           counts[PASSED], counts[SKIPPED]);
    return counts[MISSED] + counts[WRONG] == 0 ||
           fail(why, EXIT_CHECK_FAILED, "%d slipped through, and %d ended for the wrong reason",
                counts[MISSED], counts[WRONG]);
}

/* `only` is a problem's name, or NULL for all. A build without CUDA has no module for the GPU's
 * cases. */
static bool choose_cases(selftest *test, plan *to, catalog *known, const char *only, failure *why)
{
#define TABLE_OF(problem) {problem##_problem.name, problem##_selftest},
    const struct {
        const char *problem;
        const selftest_case *cases;
    } tables[] = {{"scale", scale_selftest}, BUILTIN_PROBLEMS(TABLE_OF)};
    bool fine = !only || catalog_problem(known, only, why);
    for (size_t i = 0; i < sizeof tables / sizeof *tables; i++) {
        const char *problem = tables[i].problem;
        const bool chosen = !only || strcasecmp(only, problem) == 0;
        for (const selftest_case *s = tables[i].cases; fine && chosen && s->args; s++) {
            if ((s->command == SWEPT) != to->timed) {
                continue;
            }
            test->cases = grow(test->cases, test->count, sizeof *test->cases);
            test->cases[test->count++] = (chosen_case){problem, s, to->count};
            fine = (s->on_gpu && !HAS_CUDA) || plan_case(to, known, problem, s, why);
        }
    }
    return fine;
}

/* The cases that are timed, or the others. */
static bool run_cases(selftest *test, invocation *asked, bool timed, failure *why)
{
    CLEANUP(plan_free) plan work = {.timed = timed};
    worker w = {0};
    bool fine = choose_cases(test, &work, &asked->known, *asked->operands, why) &&
                (test->count == 0 ||
                 (worker_open(&w, &work, why) && require_gpu(asked, &w.shared->machine, why)));
    for (size_t i = 0; fine && i < test->count; i++) {
        fine = grade_case(test, &w, test->cases[i], why);
    }
    worker_close(&w);
    free(test->cases);
    test->cases = NULL;
    test->count = 0;
    return fine;
}

static bool load_kernels(selftest *test, catalog *known, const char *module, failure *why)
{
    AUTO_FREE char *path = extend_text(installed_path("lib/assay/selftest"), "/%s", module);
    AUTO_FREE char *quoted = shell_quoted(path);
    test->server = extend_text(test->server, " --plugin %s", quoted);
    return catalog_load(known, path, "", why);
}

static bool run_selftest(invocation *asked, failure *why)
{
    const char *name = *asked->operands;
    const catalog_entry *entry = name ? catalog_problem(&asked->known, name, why) : NULL;
    if (asked->operand_count > 1 && !is_setting(asked->operands[1])) {
        return refuse(why, "selftest takes one problem at most");
    }
    if (asked->operand_count > 1 || option_value(asked, "plugin")) {
        return name ? entry && selftest_check(asked, why)
                    : refuse(why, "with --plugin, name the problem whose check is to be tested");
    }
    selftest test = {.server = serve_command(asked)};
    const bool fine = load_kernels(&test, &asked->known, "faulty.so", why) &&
                      (!HAS_CUDA || load_kernels(&test, &asked->known, "faulty_cuda.so", why)) &&
                      run_cases(&test, asked, true, why) && run_cases(&test, asked, false, why) &&
                      conclude(&test, why);
    free(test.server);
    return fine;
}

bool command_selftest(int argc, char **argv, failure *why)
{
    static const struct argp_option options[] = {
        {"timeout", .arg = "SECONDS", .doc = "for one call, when a check is tested"},
        PLUGIN_OPTION,
        DEVICE_OPTION,
        REQUIRE_GPU_OPTION,
        {0}};
    static const struct argp parser = {
        options, .args_doc = "[PROBLEM]\nPROBLEM [KEY=VALUES...] --plugin FILE",
        .doc = "Runs kernels that are wrong on purpose, and fails unless each is caught for the "
               "right reason. With a plug-in or settings, it gives the problem's check wrong "
               "answers, and says which pass."};
    return command_main(parser, argc, argv, run_selftest, why);
}
