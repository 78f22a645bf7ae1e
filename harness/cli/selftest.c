/* Sweeps the wrong kernels, and holds each row against what selftest/scenes.c expects. */
#include "cli/options.h"
#include "engine/worker.h"
#include "selftest/kernels.h"
#include "selftest/scenes.h"
#include "support/memory.h"
#include "support/paths.h"
#include "support/statistics.h"

#include <stdio.h>
#include <stdlib.h>

#ifdef ASSAY_CUDA
enum { HAS_CUDA = 1 };
#else
enum { HAS_CUDA = 0 };
#endif

typedef enum { CAUGHT, PASSED, SKIPPED, MISSED, WRONG, FINDINGS } finding;
static const char *const finding_names[FINDINGS] = {"caught", "passed", "skipped", "MISSED",
                                                    "WRONG"};

typedef struct {
    const invocation *asked;
    const assay_problem *only; /* NULL for all */
    int counts[FINDINGS];
} selftest;

static bool is_chosen(const selftest *test, const scene *s)
{
    return !test->only || strcmp(test->only->name, s->problem) == 0;
}

/* A build without CUDA has no module for the GPU's scenes. */
static bool is_built(const scene *s)
{
    return !s->on_gpu || HAS_CUDA;
}

/* The path is no word of the scene's line, since the installation's folder may have spaces. */
static bool add_input(settings *args, const scene *s, failure *why)
{
    if (!s->input) {
        return true;
    }
    char *path = extend_text(installed_path("share/assay/selftest"), "/%s", s->input);
    const bool fine = settings_put(args, "input", path, why);
    free(path);
    return fine;
}

/* Adds one case, with a row for each kernel. */
static bool plan_scene(plan *to, const catalog *known, const scene *s, failure *why)
{
    char *line = format_text("--samples 1 %s variant=%s", s->args, s->kernels->variant);
    for (const expectation *next = s->kernels + 1; next->variant; next++) {
        line = extend_text(line, ",%s", next->variant);
    }
    settings args = {0};
    const bool fine = settings_add_line(&args, line, why) && add_input(&args, s, why) &&
                      plan_add(to, known, s->problem, &args, why);
    settings_free(&args);
    free(line);
    return fine;
}

static double least_sample(const outcome *row)
{
    return row->sample_count > 0 ? summarise(row->seconds, row->sample_count).least : 0;
}

static finding judge(const expectation *expected, const outcome *row)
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

static void begin_line(selftest *test, finding found, const expectation *expected)
{
    test->counts[found]++;
    printf("  %-7s %-16s %-36s", finding_names[found], expected->variant,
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
    const finding found = judge(expected, row);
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

static bool run_scene(selftest *test, worker *w, const scene *s, size_t index, failure *why)
{
    const char *no_gpu = w->shared->machine.no_gpu;
    const bool skipped = s->on_gpu && *no_gpu;
    printf("%s %s%s%s\n", s->problem, s->args, s->input ? " input=" : "", s->input ? s->input : "");
    fflush(stdout);
    if (!skipped && !worker_run(w, index, why)) {
        return false;
    }
    for (size_t i = 0; s->kernels[i].variant; i++) {
        if (skipped) {
            begin_line(test, SKIPPED, &s->kernels[i]);
            puts(no_gpu);
        } else {
            print_row(test, &s->kernels[i], &w->shared->rows[i]);
        }
    }
    return true;
}

static bool run_scenes(selftest *test, worker *w, failure *why)
{
    size_t index = 0;
    for (const scene *s = scenes; s->problem; s++) {
        if (is_chosen(test, s) && !run_scene(test, w, s, index, why)) {
            return false;
        }
        index += is_chosen(test, s) && is_built(s);
    }
    const int *counts = test->counts;
    printf("%d wrong kernels caught, %d honest ones passed, %d skipped\n", counts[CAUGHT],
           counts[PASSED], counts[SKIPPED]);
    return counts[MISSED] + counts[WRONG] == 0 ||
           fail(why, EXIT_CHECK_FAILED, "%d slipped through, and %d ended for the wrong reason",
                counts[MISSED], counts[WRONG]);
}

static bool plan_and_run(selftest *test, const catalog *known, failure *why)
{
    plan work = {.timed = true};
    bool fine = true;
    for (const scene *s = scenes; fine && s->problem; s++) {
        fine = !is_chosen(test, s) || !is_built(s) || plan_scene(&work, known, s, why);
    }
    if (fine) {
        worker w;
        fine = worker_open(&w, &work, why) && require_gpu(test->asked, &w.shared->machine, why) &&
               run_scenes(test, &w, why);
        worker_close(&w);
    }
    plan_free(&work);
    return fine;
}

static bool open_kernels(catalog *known, failure *why)
{
    char *plugins[] = {installed_path("lib/assay/selftest/faulty.so"),
                       installed_path("lib/assay/selftest/faulty_cuda.so")};
    const bool fine =
        catalog_load(known, plugins[0], why) && (!HAS_CUDA || catalog_load(known, plugins[1], why));
    free(plugins[0]);
    free(plugins[1]);
    return fine && catalog_add(known, &wrong_field, why) && catalog_add(known, &wrong_eig, why) &&
           catalog_add(known, &wrong_det, why) && catalog_add(known, &wrong_lyra2, why);
}

static bool choose(selftest *test, const catalog *known, const char *problem, failure *why)
{
    const catalog_entry *entry = catalog_problem(known, problem, why);
    test->only = entry ? entry->problem : NULL;
    return entry;
}

static bool run_selftest(invocation *asked, failure *why)
{
    selftest test = {.asked = asked};
    if (asked->operand_count > 1) {
        return fail(why, EXIT_BAD_INPUT, "selftest takes one problem at most");
    }
    return open_kernels(&asked->known, why) &&
           (!*asked->operands || choose(&test, &asked->known, *asked->operands, why)) &&
           plan_and_run(&test, &asked->known, why);
}

bool command_selftest(int argc, char **argv, failure *why)
{
    static const struct argp_option options[] = {DEVICE_OPTION, REQUIRE_GPU_OPTION, {0}};
    static const struct argp parser = {
        options, .args_doc = "[PROBLEM]",
        .doc = "Runs kernels that are wrong on purpose, and fails unless each is caught for the "
               "right reason."};
    return command_main(parser, argc, argv, run_selftest, why);
}
