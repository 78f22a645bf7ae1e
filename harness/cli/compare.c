#include "results/compare.h"
#include "cli/options.h"
#include "support/memory.h"
#include "support/names.h"
#include "support/statistics.h"

#include <math.h>
#include <stdlib.h>

static const char *const CHANGE_NAMES[CHANGE_KINDS] = {
    [CHANGE_SAME] = "same",
    [CHANGE_UNCLEAR] = "unclear",
    [CHANGE_FASTER] = "faster",
    [CHANGE_SLOWER] = "slower",
    [CHANGE_UNTIMED] = "not timed",
    [CHANGE_ONLY_OLD] = "only in old",
    [CHANGE_ONLY_NEW] = "only in new",
    [CHANGE_NOW_SKIPPED] = "now skipped",
    [CHANGE_FIXED] = "fixed",
    [CHANGE_STILL_FAILS] = "still fails",
    [CHANGE_NEW_FAILURE] = "new failure",
};

typedef struct {
    double percent;
    bool fail_on_skipped;
    char *variants[2]; /* NULL where two folders are compared */
} request;

static bool parse_percent(double *percent, const char *text, failure *why)
{
    char *end = NULL;
    *percent = strtod(text, &end);
    if (end == text || (*end && strcmp(end, "%") != 0) || !isfinite(*percent) || *percent < 0) {
        return refuse(why, "--threshold needs a percentage, such as 5%%");
    }
    return *end || *percent == 0 || *percent >= 1 ||
           refuse(why, "--threshold %s is ambiguous; write %g%% or %g%%", text, 100 * *percent,
                  *percent);
}

static double milliseconds(const stored_row *row)
{
    return 1e3 * summarise(row->seconds, row->sample_count).median;
}

static void print_change(const change *pair)
{
    printf("%-11s ", CHANGE_NAMES[pair->kind]);
    if (pair->kind <= CHANGE_SLOWER) {
        printf("%7.3f %7.3f %7.4g %10.4f %10.4f  ", pair->ratio, pair->low, pair->high,
               milliseconds(pair->before), milliseconds(pair->after));
    }
    const stored_row *row = pair->after ? pair->after : pair->before;
    printf("%s", row->name);
    if (stored_failed(row)) {
        printf(" (%s)", status_name(row->status));
    }
    puts(pair->doubtful ? " (doubtful)" : "");
}

/* What matters most comes last, where a terminal leaves it in view. */
static void print_changes(comparison all, size_t *counts)
{
    printf("%-11s %7s %7s %7s %10s %10s  row\n", "verdict", "new/old", "low", "high", "old ms",
           "new ms");
    for (change_kind kind = 0; kind < CHANGE_KINDS; kind++) {
        for (const change *pair = all.changes; pair < all.changes + all.count; pair++) {
            counts[kind] += pair->kind == kind;
            if (pair->kind == kind && kind != CHANGE_UNTIMED) {
                print_change(pair);
            }
        }
    }
}

/* A row that both sides skip is no regression, but a run in which nothing passed shows nothing. */
static bool check_skips(comparison all, failure *why)
{
    size_t newly_skipped = 0;
    size_t passed = 0;
    for (const change *pair = all.changes; pair < all.changes + all.count; pair++) {
        const bool was_skipped = pair->before && pair->before->status == ROW_SKIP;
        newly_skipped += pair->after && pair->after->status == ROW_SKIP && !was_skipped;
        passed += pair->after && pair->after->status == ROW_PASS;
    }
    if (newly_skipped > 0) {
        return fail(why, EXIT_CHECK_FAILED, "%zu of the rows are newly skipped", newly_skipped);
    }
    return passed > 0 || fail(why, EXIT_CHECK_FAILED, "none of the new rows passed");
}

static void print_drift(comparison all, double percent)
{
    double drift = 0;
    for (const change *pair = all.changes; pair < all.changes + all.count; pair++) {
        drift = fmax(drift, fmax(pair->new_drift, pair->old_drift));
    }
    if (drift > log1p(percent / 100)) {
        printf("\nThe CPU's own speed varied by %.0f%%, which widens the intervals.\n",
               100 * expm1(drift));
    }
}

static bool conclude(comparison all, const size_t *counts, const request *asked, failure *why)
{
    printf("\nAt a threshold of %g%%:", asked->percent);
    for (change_kind kind = 0; kind < CHANGE_KINDS; kind++) {
        if (counts[kind] > 0 || kind <= CHANGE_SLOWER) {
            printf("%s %zu %s", kind > 0 ? "," : "", counts[kind], CHANGE_NAMES[kind]);
        }
    }
    putchar('\n');
    if (counts[CHANGE_SLOWER] > 0 || counts[CHANGE_NEW_FAILURE] > 0) {
        return fail(why, EXIT_CHECK_FAILED, "%zu of the rows slowed down, and %zu newly failed",
                    counts[CHANGE_SLOWER], counts[CHANGE_NEW_FAILURE]);
    }
    if (counts[CHANGE_ONLY_OLD] + counts[CHANGE_ONLY_NEW] == all.count) {
        return refuse(why, "the two %s have no row in common",
                      *asked->variants ? "variants" : "folders");
    }
    return !asked->fail_on_skipped || check_skips(all, why);
}

static void print_differences(const stored_folder sides[2])
{
    for (int i = 0; i < 2; i++) {
        if (sides[i].unfinished) {
            printf("%s is unfinished.\n", sides[i].path);
        }
    }
    json_auto_t *differences = runs_differences(sides[0].runs, sides[1].runs);
    puts(json_object_size(differences) ? "The manifests differ:"
                                       : "The build and the machine are the same.");
    FOR_EACH_MEMBER (fact, differences) {
        const json_t *values = json_object_get(differences, fact);
        printf("  %s: %s -> %s\n", fact, member_text(values, "before"),
               member_text(values, "after"));
    }
}

static bool print_comparison(const stored_folder sides[2], const request *asked, failure *why)
{
    if (*asked->variants) {
        printf("Old is %s, and new is %s.%s\n", asked->variants[0], asked->variants[1],
               sides->unfinished ? " The sweep is unfinished." : "");
    } else {
        print_differences(sides);
    }
    putchar('\n');
    const comparison all = compare_folders(&sides[0], &sides[1], asked->percent / 100);
    size_t counts[CHANGE_KINDS] = {0};
    print_changes(all, counts);
    print_drift(all, asked->percent);
    const bool fine = conclude(all, counts, asked, why);
    free(all.changes);
    return fine;
}

/* `variants` is a copy of that option, or NULL. */
static bool read_request(request *out, const invocation *given, char *variants, failure *why)
{
    const char *threshold = option_value(given, "threshold");
    const char *fail_on = option_value(given, "fail-on");
    *out = (request){.fail_on_skipped = fail_on};
    if (given->operand_count != (variants ? 1 : 2)) {
        return refuse(why,
                      "compare needs two folders of results, OLD and NEW, or one with --variants");
    }
    if (variants) {
        out->variants[0] = strsep(&variants, ",");
        out->variants[1] = variants;
        if (!variants || strchr(variants, ',')) {
            return refuse(why, "--variants needs two names, as in OLD,NEW");
        }
    }
    if (fail_on && strcmp(fail_on, "skipped") != 0) {
        return fail_unknown(why, "value of --fail-on", fail_on, &(name_list){"skipped"});
    }
    return parse_percent(&out->percent, threshold ? threshold : "5%", why);
}

bool command_compare(int argc, char **argv, failure *why)
{
    static const struct argp_option options[] = {
        {"threshold", .arg = "PERCENT", .doc = "the change that matters (default 5%)"},
        {"variants", .arg = "OLD,NEW", .doc = "compare two variants of one folder"},
        {"fail-on", .arg = "skipped",
         .doc = "give exit status 1 if a row is newly skipped, or none passed"},
        {0},
    };
    static const struct argp parser = {
        options, .args_doc = "OLD NEW\nDIR --variants OLD,NEW",
        .doc = "Says of each row of two folders of results whether it is faster, slower, the same "
               "or unclear. A slower row or a new failure gives exit status 1."};
    CLEANUP(invocation_free) invocation given = invocation_parse(parser, argc, argv);
    const char *names = option_value(&given, "variants");
    AUTO_FREE char *variants = names ? format_text("%s", names) : NULL;
    request asked;
    stored_folder sides[2] = {0};
    const bool fine = read_request(&asked, &given, variants, why) &&
                      stored_read(&sides[0], given.operands[0], true, why) &&
                      stored_read(&sides[1], given.operands[given.operand_count - 1], true, why) &&
                      (!variants || compare_choose_variants(sides, asked.variants, why)) &&
                      print_comparison(sides, &asked, why);
    stored_free(&sides[0]);
    stored_free(&sides[1]);
    return fine;
}
