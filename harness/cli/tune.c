#include "cli/session.h"

#include "formats/notice.h"
#include "formats/output_file.h"
#include "report/report.h"
#include "support/paths.h"
#include "tune/header.h"

static bool write_file(const char *folder, const winner_table *winners, const char *extension,
                       void (*write)(FILE *, const winner_table *), failure *why)
{
    AUTO_FREE char *path =
        format_text("%s/%s-%s.%s", folder, winners->problem->name, winners->variant, extension);
    output_file file;
    if (!make_folder(folder, why) || !output_file_open(&file, path, why)) {
        return false;
    }
    write(file.stream, winners);
    const bool fine = output_file_close(&file, !ferror(file.stream), why);
    if (fine) {
        fflush(stdout);
        notice("Wrote %s", path);
    }
    return fine;
}

/* From the folder rather than from this run, which may have resumed another. */
static bool write_winners(const char *out, failure *why)
{
    CLEANUP(stored_free) stored_folder results;
    AUTO_FREE char *folder = format_text("%s/tuned", out);
    bool fine = stored_read(&results, out, false, why);
    for (size_t p = 0; fine && p < results.problem_count; p++) {
        CLEANUP(strings_free) string_list variants = winners_variants(&results.problems[p]);
        for (size_t i = 0; fine && i < variants.count; i++) {
            CLEANUP(winners_free)
            winner_table winners = winners_of(&results.problems[p], variants.items[i]);
            winners_print(stdout, &winners);
            fine = write_file(folder, &winners, "csv", winners_write_csv, why) &&
                   winners_check(&winners, why) &&
                   write_file(folder, &winners, "h", header_write, why);
        }
    }
    return fine;
}

/* The tuning stands without its figures, which `assay report` can draw on another machine. */
static void draw(const char *out)
{
    failure why;
    putchar('\n');
    if (!report_write((char *[]){(char *)out}, 1, REPORT_BRIEF, &why)) {
        notice("There are no figures: %s", why.message);
    }
}

static bool tune(invocation *asked, failure *why)
{
    const char *trials = option_value(asked, "trials");
    int64_t count = ALL_TRIALS;
    if (trials && !(parse_integer(trials, &count) && count >= 1 && count <= MAX_TRIALS)) {
        return refuse(why, "--trials %.100s is not a whole number from 1 to %d", trials,
                      MAX_TRIALS);
    }
    CLEANUP(plan_free) plan work = {.timed = true, .trials = (int)count};
    const bool passed = session_begin(asked, &work, why);
    if (!passed && why->status != EXIT_CHECK_FAILED) {
        return false;
    }
    const bool written = write_winners(option_value(asked, "out"), passed ? why : &(failure){0});
    draw(option_value(asked, "out"));
    return passed && written;
}

bool command_tune(int argc, char **argv, failure *why)
{
    static const struct argp_option options[] = {
        {"trials", .arg = "N", .doc = "try at most this many configurations for a case, not all"},
        {"level", .arg = "LEVEL",
         .doc = "of the edge cases that a winner must pass: quick (the default) or full"},
        {"budget", .arg = "SECONDS",
         .doc = "sampling time for a finalist or a winner (default 0.5)"},
        {"samples", .arg = "N", .doc = "take exactly this many samples of those"},
        {"rounds", .arg = "N", .doc = "and in this many processes (default 6)"},
        {"resume", .doc = "complete the tuning that is in DIR, or start it"},
        {"any-host", .doc = "resume on another host with the same hardware"},
        SESSION_OPTIONS,
        {0},
    };
    static const struct argp parser = {
        .options = options,
        .args_doc = "PROBLEM|SUITE [KEY=VALUES...] --out DIR",
        .doc =
            "Finds the best values of variants' parameters for each case, and times the winners "
            "beside the other variants. It writes a table, a C header and figures." SESSION_KEYS};
    return command_main(parser, argc, argv, tune, why);
}
