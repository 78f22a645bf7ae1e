/* assay compare, on made-up samples whose truth is known. */
#include "support/testing.h"

#include "results/ratio.h"
#include "support/memory.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

enum { SAMPLES = 60, ROWS = 200, PLANTED = 17 };

/* Standard deviations, as shares of the time. */
typedef struct {
    double call;  /* of each sample alone */
    double drift; /* that some ten samples in a row share */
    double run;   /* that all of a row's samples share */
} noise;

static const noise QUIET = {0.01, 0.005, 0.003};
static unsigned short seed[3] = {1};

static double normal(void)
{
    return sqrt(-2 * log(1 - erand48(seed))) * cos(2 * M_PI * erand48(seed));
}

/* One sample in 30 is interrupted. */
static void draw(double *samples, double seconds, noise deviations)
{
    const double memory = 0.8;
    const double offset = deviations.run * normal();
    double drift = normal();
    for (int i = 0; i < SAMPLES; i++) {
        drift = memory * drift + sqrt(1 - memory * memory) * normal();
        samples[i] = seconds * exp(offset + deviations.drift * drift + deviations.call * normal()) *
                     (nrand48(seed) % 30 ? 1 : 3);
    }
}

/* Rows `first` to `last` take `factor` times as long as the others. */
static void write_folder(const char *name, noise deviations, double factor, int first, int last)
{
    run_shell("mkdir made");
    write_text("made/manifest.json",
               "{\"format\": 1, \"runs\": [{\"run_id\": \"r\", \"gpu\": {\"driver\": \"1\"}}]}");
    FILE *rows = fopen("made/p.csv", "w");
    FILE *times = fopen("made/p.samples.csv", "w");
    fputs("variant,device,threads,cache,n,family,input,seed,run_id,status,samples\n", rows);
    fputs("variant,device,threads,cache,n,family,input,seed,run_id,sample,seconds\n", times);
    for (int n = 0; n < ROWS; n++) {
        double samples[SAMPLES];
        draw(samples, n >= first && n <= last ? factor : 1, deviations);
        fprintf(rows, "v,cuda,,cold,%d,f,,1,r,pass,%d\n", n, SAMPLES);
        for (int i = 0; i < SAMPLES; i++) {
            fprintf(times, "v,cuda,,cold,%d,f,,1,r,%d,%g\n", n, i, samples[i]);
        }
    }
    fclose(times);
    fclose(rows);
    char *command = format_text("rm -rf %s && mv made %s", name, name);
    run_shell(command);
    free(command);
}

/* Blocks are not quite independent, so with drift the interval is a little narrow. */
static void test_intervals_cover(void **state)
{
    (void)state;
    enum { TRIALS = 2000 };
    for (int drifting = 0; drifting < 2; drifting++) {
        const noise deviations = {0.02, .drift = 0.02 * drifting};
        int covered = 0;
        for (int i = 0; i < TRIALS; i++) {
            double before[SAMPLES];
            double after[SAMPLES];
            draw(before, 1, deviations);
            draw(after, 2, deviations);
            static const sample_marks one_round[SAMPLES];
            const ratio_estimate found = ratio_of((sample_series){before, one_round, SAMPLES},
                                                  (sample_series){after, one_round, SAMPLES});
            covered += fabs(found.log_ratio - log(2)) <= ratio_margin(found, 0, 0.05);
        }
        assert_in_range(covered, (drifting ? 0.88 : 0.93) * TRIALS, 0.98 * TRIALS);
    }
}

/* Each round is off by far more than its samples scatter. */
static void test_intervals_cover_what_rounds_differ_by(void **state)
{
    (void)state;
    enum { TRIALS = 2000, ROUNDS = 6 };
    int times_covered = 0;
    int ratios_covered = 0;
    for (int i = 0; i < TRIALS; i++) {
        double seconds[2][SAMPLES];
        sample_marks marks[SAMPLES];
        for (int side = 0; side < 2; side++) {
            double offset = 0;
            for (int s = 0; s < SAMPLES; s++) {
                offset = s % (SAMPLES / ROUNDS) ? offset : 0.05 * normal();
                seconds[side][s] = exp(offset + 0.005 * normal());
                marks[s] = (sample_marks){.round = (uint8_t)(s / (SAMPLES / ROUNDS))};
            }
        }
        const sample_series first = {seconds[0], marks, SAMPLES};
        const summary_statistics time = summarise_rounds(first);
        const ratio_estimate ratio = ratio_of(first, (sample_series){seconds[1], marks, SAMPLES});
        times_covered += time.low <= 1 && 1 <= time.high;
        ratios_covered += fabs(ratio.log_ratio) <= ratio_margin(ratio, 0, 0.05);
    }
    assert_in_range(times_covered, 0.92 * TRIALS, 0.98 * TRIALS);
    assert_in_range(ratios_covered, 0.92 * TRIALS, 0.98 * TRIALS);
}

static void test_noise_is_no_change(void **state)
{
    (void)state;
    const noise kinds[] = {QUIET, {0.2, 0, 0}, {0.01, 0.05, 0}, {0.002, 0.002, 0.02}};
    for (size_t i = 0; i < sizeof kinds / sizeof *kinds; i++) {
        write_folder("old", kinds[i], 1, 0, 0);
        write_folder("new", kinds[i], 1, 0, 0);
        assert_contains(run_assay(0, "compare old new").out,
                        i ? "0 faster, 0 slower" : "200 same, 0 unclear, 0 faster, 0 slower");
    }
}

static void test_planted_changes_are_found(void **state)
{
    (void)state;
    write_folder("old", QUIET, 1, 0, 0);
    write_folder("new", QUIET, 1.1, PLANTED, PLANTED);
    const char *out = run_assay(1, "compare old new").out;
    assert_contains(out, "199 same, 0 unclear, 0 faster, 1 slower");
    assert_contains(strstr(out, "\nslower"), "p n=17 family=f seed=1 variant=v\n");
    assert_contains(run_assay(0, "compare new old").out, "1 faster, 0 slower");
    assert_contains(run_assay(0, "compare old new --threshold 20%").out, "200 same");
    write_folder("new", QUIET, 1.1, 0, ROWS / 2 - 1);
    assert_contains(run_assay(1, "compare old new").out, "0 faster, 100 slower");
    write_folder("new", QUIET, 1.1, 0, ROWS);
    assert_contains(run_assay(1, "compare old new --threshold 5").out, "0 faster, 200 slower");
}

static void change_copy(const char *change)
{
    run_shell("rm -rf new && cp -r old new");
    run_shell(change);
}

/* Makes the folder's rows the CPU's, and gives its run the folder's name. */
static void set_pace(const char *folder, const char *quartiles, const char *cpu)
{
    AUTO_FREE char *command =
        format_text("sed -i 's/,cuda,,/,cpu,1,/; s/,r,/,%s,/' %s/*.csv", folder, folder);
    AUTO_FREE char *path = format_text("%s/manifest.json", folder);
    AUTO_FREE char *manifest = format_text(
        "{\"format\": 1, \"runs\": [{\"run_id\": \"%s\", \"pace_s\": [%s], \"cpu\": \"%s\"}]}",
        folder, quartiles, cpu);
    run_shell(command);
    write_text(path, manifest);
}

static void test_a_slower_machine_is_no_slowdown(void **state)
{
    (void)state;
    write_folder("old", QUIET, 1, 0, 0);
    write_folder("new", QUIET, 1.25, 0, ROWS);
    set_pace("old", "1, 1.01", "a");
    set_pace("new", "1.02, 1.3", "a");
    const char *out = run_assay(0, "compare old new").out;
    assert_contains(out, "0 same, 200 unclear, 0 faster, 0 slower");
    assert_contains(out, "own speed varied by 30%");
    assert_contains(run_assay(0, "compare new old").out, "200 unclear");
    set_pace("new", "1, 1.05", "a");
    assert_contains(run_assay(1, "compare old new").out, "200 slower");
    set_pace("new", "0.7, 0.7", "a");
    assert_contains(run_assay(1, "compare old new").out, "200 slower");
    set_pace("new", "1.3, 1.3", "another");
    assert_contains(run_assay(1, "compare old new").out, "200 slower");
}

static void test_rows_without_a_ratio(void **state)
{
    (void)state;
    write_folder("old", QUIET, 1, 0, 0);
    change_copy("sed -i '/cold,3,/s/pass/crash/' new/p.csv");
    assert_contains(run_assay(1, "compare old new").out, "new failure p n=3 ");
    assert_contains(run_assay(0, "compare new old").out, "1 fixed");
    assert_contains(run_assay(0, "compare new new").out, "1 still fails");

    change_copy("sed -i '/cold,3,/s/pass/skip/; /cold,4,/s/,f,,/,f,a.mtx,/' new/*.csv &&"
                "sed -i 's/\"1\"/\"2\"/' new/manifest.json");
    const char *out = run_assay(0, "compare old new").out;
    assert_contains(out, "gpu.driver: 1 -> 2\n");
    assert_contains(out, "only in old p n=4 family=f seed=1");
    assert_contains(out, "only in new p n=4 family=f input=a.mtx seed=1");
    assert_contains(out, "now skipped p n=3 ");
}

static void test_skips_can_fail(void **state)
{
    (void)state;
    change_copy("sed -i '/cold,3,/s/pass/skip/' new/p.csv");
    assert_contains(run_assay(1, "compare old new --fail-on skipped").err,
                    "1 of the rows are newly skipped");
    run_assay(0, "compare new new --fail-on skipped");
    change_copy("sed -i s/pass/skip/ new/p.csv");
    assert_contains(run_assay(1, "compare new new --fail-on skipped").err, "none of the new rows");
}

static void test_a_disturbed_time_is_no_slowdown(void **state)
{
    (void)state;
    write_folder("new", QUIET, 3, PLANTED, PLANTED);
    run_shell("sed -i '1s/$/,disturbed,note/; 2,$s/$/,0,/; /cold,17,/s/$/doubtful: x/' new/p.csv");
    assert_contains(run_assay(1, "compare old new").out, "variant=v (doubtful)");
    run_shell("sed -i s/,0,doubtful/,99,doubtful/ new/p.csv");
    assert_contains(run_assay(0, "compare old new").out,
                    "n=17 family=f seed=1 variant=v (doubtful)");
}

static void test_two_variants_of_one_folder(void **state)
{
    (void)state;
    write_folder("both", QUIET, 1.1, PLANTED, PLANTED);
    run_shell("for f in p.csv p.samples.csv; do sed '1d; s/^v,/w,/' old/$f >>both/$f; done");
    const char *out = run_assay(1, "compare both --variants w,v").out;
    assert_contains(out, "199 same, 0 unclear, 0 faster, 1 slower");
    assert_contains(strstr(out, "\nslower"), "p n=17 family=f seed=1\n");
    assert_contains(run_assay(0, "compare both --variants v,w").out, "1 faster, 0 slower");
    assert_contains(run_assay(2, "compare both --variants v,x").err, "no variant 'x'");
    assert_contains(run_assay(2, "compare both --variants v").err, "two names");
}

static void test_saved_again(void **state)
{
    (void)state;
    change_copy("sed -i 's/$/\\r/; 1s/^/\\xEF\\xBB\\xBF/; s/cuda/\"&\"/; 5G' new/*.csv &&"
                "truncate -s -2 new/*.csv");
    assert_contains(run_assay(0, "compare old new").out, "200 same");
}

static void test_refusals(void **state)
{
    (void)state;
    static const struct {
        const char *change, *arguments, *cause;
    } refusals[] = {
        {"true", "--threshold 0.05", "write 5% or 0.05%"},
        {"true", "--threshold few", "percentage"},
        {"true", "third", "two folders"},
        {"true", "--fail-on slow", "skipped"},
        {"sed -i s/^v,/w,/ new/*.csv", "", "no row in common"},
        {"echo '{' >new/manifest.json", "", "new/manifest.json:2"},
        {"sed -i 's/t\": 1/t\": 2/' new/manifest.json", "", "needs a newer assay"},
        {"sed -i 1s/status/state/ new/p.csv", "", "new/p.csv:1: there is no column"},
        {"sed -i '$d' new/p.samples.csv", "", "new/p.samples.csv: there are 59"},
        {"sed -i '9s/[^,]*$/soon/' new/p.samples.csv", "", "new/p.samples.csv:9: seconds"},
        {"sed -i '9s/[^,]*$/-1/' new/p.samples.csv", "", "new/p.samples.csv:9: seconds"},
    };
    for (size_t i = 0; i < sizeof refusals / sizeof *refusals; i++) {
        change_copy(refusals[i].change);
        char *command = format_text("compare old new %s", refusals[i].arguments);
        assert_contains(run_assay(2, command).err, refusals[i].cause);
        free(command);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_intervals_cover),
        cmocka_unit_test(test_intervals_cover_what_rounds_differ_by),
        cmocka_unit_test(test_noise_is_no_change),
        cmocka_unit_test(test_planted_changes_are_found),
        cmocka_unit_test(test_a_slower_machine_is_no_slowdown),
        cmocka_unit_test(test_rows_without_a_ratio),
        cmocka_unit_test(test_skips_can_fail),
        cmocka_unit_test(test_a_disturbed_time_is_no_slowdown),
        cmocka_unit_test(test_two_variants_of_one_folder),
        cmocka_unit_test(test_saved_again),
        cmocka_unit_test(test_refusals),
    };
    return RUN_TESTS(tests, enter_scratch, leave_scratch);
}
