/* `assay plot`. What a figure shows is read from the data that --script leaves. */
#include "support/reports.h"
#include "support/results.h"

#include "support/memory.h"

#include <stdio.h>
#include <string.h>

/* Returns the data of the figure f.svg, from the folder "a". */
static const char *plot(const char *arguments)
{
    need_gnuplot();
    AUTO_FREE char *command = format_text("plot a p --script -o f.svg %s", arguments);
    run_assay(0, command);
    return contents("f.dat");
}

static void the_user_chooses_order_labels_and_unit(void **state)
{
    (void)state;
    write_results("a", (made_row[]){RACE, {"other", 1, .seconds = 3}, {0}});
    const char *data =
        plot("--variants slow,fast --label 'fast=Ours, n=1' --label n=order --unit MFLOP/s");
    assert_contains(data, "x is \"order\", and y is \"rate (MFLOP/s)\"");
    assert_contains(data, "index 0: \"slow\"\n1 1000 990.099 1010.1 1\n4 2000 ");
    assert_contains(data, "index 1: \"Ours, n=1\"\n1 2000 ");
    assert_null(strstr(data, "other"));
    assert_contains(contents("f.svg"), ">Ours, n=1<");
}

static void a_unit_names_its_quantity(void **state)
{
    (void)state;
    write_results("a", (made_row[]){RACE, {0}});
    assert_contains(plot("--unit us"), "time (µs)");
    assert_contains(contents("f.dat"), "\n4 250000 ");
    assert_contains(plot("--unit GB/s"), "\n4 4 ");
    assert_contains(plot("--over slow"), "\"speed-up over slow\"");
    assert_contains(contents("f.dat"), "\n4 8 ");
}

static void the_page_and_the_axes_are_as_asked(void **state)
{
    (void)state;
    write_results("a", (made_row[]){RACE, {0}});
    plot("--width 127mm --height 3in --font-size 11 --x-scale log --y-scale linear --y-range 0:20");
    assert_contains(contents("f.svg"), "viewBox=\"0 0 360 216\"");
    assert_contains(contents("f.svg"), "font-size=\"11.00\"");
    assert_contains(contents("f.gp"), "set logscale x\n");
    assert_contains(contents("f.gp"), "set yrange [0:20]\n");
    assert_null(strstr(contents("f.gp"), "logscale y"));
    run_assay(0, "plot a p -o new/f.pdf && \"$ASSAY\" plot a p -o new/f.png && \"$ASSAY\" plot a p "
                 "-o new/f.eps");
    assert_int_equal(count_files("new/*"), 3);
}

static void seeds_are_pooled_and_other_settings_are_not(void **state)
{
    (void)state;
    write_results("a", (made_row[]){{"v", 1, .seconds = 1},
                                    {"v", 1, 2, .seed = 2},
                                    {"v", 1, 9, .seed = 3},
                                    {"v", 4, .seconds = 3},
                                    {"v", 1, 7, .op = "add"},
                                    {0}});
    assert_contains(plot("--unit s"), "\n1 2 1 9 1\n4 3 ");
    assert_contains(run_assay(0, "plot a p -o g.svg").err, "1 row with other settings");
    assert_contains(plot("--unit s op=mul,add"), "index 1: \"v, op=add\"\n1 7 ");
}

static void bars_carry_their_values(void **state)
{
    (void)state;
    write_results("a", (made_row[]){RACE, {0}});
    const char *data = plot("--kind bars n=4 --x variant --variants slow,fast --over slow");
    assert_contains(data, "\n0 1 1 1 1 \"1.0\"\n1 8 ");
    assert_contains(contents("f.gp"), "set xtics (\"slow\" 0, \"fast\" 1)");
    assert_contains(contents("f.svg"), ">8.0<");
}

static void scaling_has_its_ideal_and_its_efficiency(void **state)
{
    (void)state;
    write_results("a", (made_row[]){{"v", 1, .seconds = 6},
                                    {"v", 1, 4, .threads = 2},
                                    {"v", 1, 3, .threads = 4},
                                    {0}});
    const char *data = plot("--kind scaling");
    assert_contains(data, "\"ideal\"\n1 1 1 1 1\n2 2 2 2 1\n4 4 4 4 1\n");
    assert_contains(data, "\n2 1.5 ");
    assert_contains(data, "\"75%\"\n4 2 ");
    assert_contains(plot("--kind scaling --y efficiency"), "\n4 50 ");
}

static void the_roofline_has_both_ceilings(void **state)
{
    (void)state;
    write_results("a", (made_row[]){{"v", 1, .seconds = 0.5}, {"v", 2, .seconds = 0.25}, {0}});
    const char *data = plot("--kind roofline --unit GFLOP/s");
    assert_contains(data, "arithmetic intensity (FLOP/byte)");
    assert_contains(data, "\"ceiling\"\n0.5 5 5 5 1\n4 40 40 40 1\n8 40 40 40 1\n");
    assert_contains(data, "\"n=1\"\n2 8 ");
}

static void energy_is_drawn_against_time(void **state)
{
    (void)state;
    write_results("a", (made_row[]){RACE, {0}});
    const char *data = plot("--kind energy variant=slow");
    assert_contains(data, "x is \"time (s)\", and y is \"energy (J)\"");
    assert_contains(data, "\"n=1\"\n2 100 ");
}

static void a_tuning_shows_its_trials_only_in_its_own_figure(void **state)
{
    (void)state;
    write_results("a", (made_row[]){{"t", 1, 1, .seed = 9, .params = "tile=1", .tuning = "tie"},
                                    {"t", 1, 2, .seed = 9, .params = "tile=2", .tuning = "best"},
                                    {"t", 1, 4, .seed = 9, .params = "tile=4", .tuning = "trial"},
                                    {"t", 1, 5, .params = "tile=4"},
                                    {"t-tuned", 1, 3, .params = "tile=2", .tuning = "winner"},
                                    {"t-tuned", 2, 6, .params = "tile=8", .tuning = "winner"},
                                    {0}});
    const char *data = plot("--kind tuning n=1 --unit s");
    assert_contains(data, "\"t\"\n2 2 2 2 1\n3 4 4 4 1\n\n");
    assert_contains(data, "\"tied with the best\"\n1 1 1 1 1\n\n");
    assert_contains(data, "\"best: tile=2\"\n2 2 ");
    data = plot("--unit s");
    assert_contains(data, "index 0: \"t\"\n1 5 ");
    assert_contains(data, "index 1: \"t-tuned\"\n1 3 2.97 3.03 1\n2 6 ");
    run_assay(0, "report --brief a");
    assert_int_equal(count_files("a/figures/overview/p-tuning.svg"), 1);
}

static void a_parameter_can_be_the_x_axis(void **state)
{
    (void)state;
    write_results("a", (made_row[]){{"t", 1, 3, .params = "tile=8 pad=0"},
                                    {"t", 1, 2, .params = "tile=16 pad=0"},
                                    {"t", 1, 4, .params = "tile=8 pad=1"},
                                    {0}});
    const char *data = plot("--x param.tile --unit s");
    assert_contains(data, "\"t, pad=0\"\n8 3 2.97 3.03 1\n16 2 ");
    assert_contains(data, "\"t, pad=1\"\n8 4 ");
}

static void doubtful_and_failed_rows_are_not_hidden(void **state)
{
    (void)state;
    write_results("a", (made_row[]){RACE,
                                    {"slow", 8, 4, .note = "doubtful: busy"},
                                    {"fast", 8, .seconds = 1},
                                    {"fast", 16, .status = "fail"},
                                    {0}});
    assert_contains(plot("--over slow"), "\"doubtful\"\n8 4 ");
    assert_contains(plot("--kind bars --unit s"), "\"doubtful\"");
    assert_contains(run_assay(0, "plot a p -o g.svg").err, "1 row that failed");
}

static void no_two_series_share_colour_and_marker(void **state)
{
    (void)state;
    enum { VARIANTS = 30 };
    char names[VARIANTS][8] = {"m4ri", "m4rie", "cublas", "cpu"};
    made_row rows[2 * VARIANTS + 1] = {0};
    for (int i = 0; i < 2 * VARIANTS; i++) {
        if (!*names[i / 2]) {
            snprintf(names[i / 2], sizeof *names, "v%d", i / 2);
        }
        rows[i] = (made_row){names[i / 2], 1, 1 + i, .threads = 1 + i % 2};
    }
    write_results("a", rows);
    plot("--width 7in --style v4=blue,star --style v5=blue,star");
    run_shell("test $(awk '/^set linetype/ {print $6, $(NF - 2)}' f.gp | sort -u | wc -l) = 60");
}

static void the_script_stands_alone_and_keeps_its_edits(void **state)
{
    (void)state;
    write_results("a", (made_row[]){RACE, {0}});
    plot("");
    run_shell("mkdir away && cp f.gp f.dat away && cd away && gnuplot f.gp && cmp f.svg ../f.svg");
    run_shell("test $(wc -l <f.gp) -lt 50 && sed -i 's/title \"fast\"/title \"mine\"/' f.gp");
    plot("");
    assert_contains(contents("f.svg"), ">mine<");
    assert_contains(run_assay(2, "plot a p --script --unit s -o f.svg").err, "has been edited");
    assert_contains(contents("f.gp"), "\"mine\"");
}

static void labels_stay_text(void **state)
{
    (void)state;
    write_results("a", (made_row[]){RACE, {0}});
    plot("--kind bars --label 'fast=`touch ran` @a_b^2' --label 'n=4=%s \"x\"' --y-label 'a\\b;#'");
    assert_contains(contents("f.svg"), ">`touch ran` @a_b^2<");
    assert_contains(contents("f.svg"), ">%s \"x\"<");
    assert_contains(contents("f.svg"), ">a\\b;#<");
    assert_int_equal(count_files("ran*"), 0);
}

static void a_mistake_is_named_and_nothing_is_drawn(void **state)
{
    (void)state;
    static const char *const mistakes[][2] = {
        {"q", "no problem 'q'; they have p"},
        {"p size=1", "column 'size'"},
        {"p n=3", "no row of p has n=3; they have 1, 4"},
        {"p --variants fast,fsat", "variant=fsat"},
        {"p --over none", "the variants are fast, slow"},
        {"p --label fsat=x", "no such name"},
        {"p --kind pie", "kind of figure 'pie'"},
        {"p --kind tuning", "needs the column params"},
        {"p --kind share --unit GB/s", "--unit GB/s"},
        {"p --kind scaling --x n", "against threads"},
        {"p --x median_s", "is measured, not set"},
        {"p --width wide", "--width wide"},
        {"p --y-scale log --y-range 0:", "no place for 0"},
        {"p --height 1in --font-size 20", "no room"},
    };
    write_results("a", (made_row[]){RACE, {0}});
    for (size_t i = 0; i < sizeof mistakes / sizeof *mistakes; i++) {
        AUTO_FREE char *command = format_text("plot a %s -o f.svg", mistakes[i][0]);
        assert_contains(run_assay(2, command).err, mistakes[i][1]);
    }
    assert_contains(run_assay(2, "plot a p -o f.jpg").err, ".pdf");
    assert_int_equal(count_files("f.*"), 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        IN_SCRATCH(the_user_chooses_order_labels_and_unit),
        IN_SCRATCH(a_unit_names_its_quantity),
        IN_SCRATCH(the_page_and_the_axes_are_as_asked),
        IN_SCRATCH(seeds_are_pooled_and_other_settings_are_not),
        IN_SCRATCH(bars_carry_their_values),
        IN_SCRATCH(scaling_has_its_ideal_and_its_efficiency),
        IN_SCRATCH(the_roofline_has_both_ceilings),
        IN_SCRATCH(energy_is_drawn_against_time),
        IN_SCRATCH(a_tuning_shows_its_trials_only_in_its_own_figure),
        IN_SCRATCH(a_parameter_can_be_the_x_axis),
        IN_SCRATCH(doubtful_and_failed_rows_are_not_hidden),
        IN_SCRATCH(no_two_series_share_colour_and_marker),
        IN_SCRATCH(the_script_stands_alone_and_keeps_its_edits),
        IN_SCRATCH(labels_stay_text),
        IN_SCRATCH(a_mistake_is_named_and_nothing_is_drawn),
    };
    return RUN_TESTS(tests, enter_scratch, leave_scratch);
}
