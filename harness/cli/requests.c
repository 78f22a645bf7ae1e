#include "cli/requests.h"

#include "plan/settings.h"

#include <stdlib.h>

/* clang-format off */
#define ROW_OPTIONS \
    {"variants", .arg = "A,B", .doc = "only these variants, in this order"}, \
    {"over", .arg = "VARIANT", .doc = "speed-ups over this variant, or over this folder's rows"}, \
    {"y", .arg = "QUANTITY", .doc = "time, total, device, rate, arithmetic, bandwidth, share, speedup, " \
                                    "efficiency, energy, power, workspace or intensity"}, \
    {"unit", .arg = "UNIT", .doc = "such as GFLOP/s, GB/s or us"}
#define X_OPTION {"x", .arg = "COLUMN", .doc = "an axis, threads, param.NAME, family, input or variant (default: the size)"}
#define LABEL_OPTION {"label", .arg = "NAME=TEXT", .doc = "what to call a variant, a folder, a column or a COLUMN=VALUE"}
/* clang-format on */

static const struct argp_option PLOT_OPTIONS[] = {
    {"output", 'o', "FILE", .doc = "a .pdf, .svg, .png or .eps file"},
    {"kind", .arg = "KIND",
     .doc = "rate (the default), time, share, speedup, transfers, error, bars, scaling, roofline, "
            "energy, tuning or scatter"},
    ROW_OPTIONS,
    X_OPTION,
    LABEL_OPTION,
    {"style", .arg = "VARIANT=STYLE", .doc = "a colour, a marker or both, as in blue,open-circle"},
    {"ceilings", .doc = "also draw the machine's ceilings"},
    {"x-scale", .arg = "SCALE", .doc = "linear or log"},
    {"y-scale", .arg = "SCALE", .doc = "linear or log"},
    {"y-range", .arg = "LOW:HIGH", .doc = "either end may be left out"},
    {"x-label", .arg = "TEXT", .doc = "the text under the x axis"},
    {"y-label", .arg = "TEXT", .doc = "the text beside the y axis"},
    {"width", .arg = "LENGTH", .doc = "in in, cm, mm or pt (default 3.3in)"},
    {"height", .arg = "LENGTH", .doc = "of the whole figure, with its legend"},
    {"font", .arg = "FAMILY", .doc = "(default DejaVu Sans)"},
    {"font-size", .arg = "POINTS", .doc = "(default 8)"},
    {"script", .doc = "leave the data and a gnuplot script beside the figure"},
    {0},
};

static const struct argp_option TABLE_OPTIONS[] = {
    {"output", 'o', "FILE", .doc = "a .tex, .md or .csv file (default: print Markdown)"},
    ROW_OPTIONS,
    X_OPTION,
    LABEL_OPTION,
    {"no-intervals", .doc = "give only the values"},
    {0},
};

static const struct argp_option CLAIM_OPTIONS[] = {
    {"at-least", .arg = "NUMBER", .doc = "no row's interval reaches below this"},
    {"at-most", .arg = "NUMBER", .doc = "no row's interval reaches above this"},
    {"mean", .doc = "the claim is of each variant's geometric mean, not of every row"},
    ROW_OPTIONS,
    {"output", 'o', "FILE", .doc = "if the claim holds, write its number into this .tex file"},
    {0},
};

#define OPERANDS "DIR... PROBLEM [COLUMN=VALUES...]"

enum { PLOT, TABLE, CLAIM };

const request_command REQUEST_COMMANDS[] = {
    [PLOT] = {"plot",
              {PLOT_OPTIONS, .args_doc = OPERANDS " -o FILE",
               .doc = "Draws one figure from results, ready for a paper."},
              plot_write},
    [TABLE] = {"table",
               {TABLE_OPTIONS, .args_doc = OPERANDS,
                .doc = "Writes a table with a line for each case and a column for each variant, "
                       "with 95% intervals, the best in bold and a geometric mean."},
               table_write},
    [CLAIM] = {"claim",
               {CLAIM_OPTIONS, .args_doc = OPERANDS " --over VARIANT --at-least NUMBER",
                .doc = "Checks a statement against the 95% interval of each row. Those that do not "
                       "support it are named, and give exit status 1."},
               claim_check},
    {0},
};

request request_of(const invocation *given)
{
    const char *output = option_value(given, "output");
    request asked = {given, .output = output ? format_text("%s", output) : NULL};
    for (char **operand = given->operands; *operand; operand++) {
        if (is_setting(*operand)) {
            strings_add(&asked.settings, *operand);
            continue;
        }
        if (asked.problem) {
            strings_add(&asked.folders, asked.problem);
        }
        asked.problem = *operand;
    }
    return asked;
}

void request_free(request *asked)
{
    strings_free(&asked->folders);
    strings_free(&asked->settings);
    free(asked->output);
}

static bool run_command(const request_command *one, int argc, char **argv, failure *why)
{
    CLEANUP(invocation_free) invocation given = invocation_parse(one->parser, argc, argv);
    CLEANUP(request_free) request asked = request_of(&given);
    return asked.folders.count > 0
               ? one->run(&asked, why)
               : refuse(why, "%s needs a folder of results and then a problem", one->name);
}

bool command_plot(int argc, char **argv, failure *why)
{
    return run_command(&REQUEST_COMMANDS[PLOT], argc, argv, why);
}

bool command_table(int argc, char **argv, failure *why)
{
    return run_command(&REQUEST_COMMANDS[TABLE], argc, argv, why);
}

bool command_claim(int argc, char **argv, failure *why)
{
    return run_command(&REQUEST_COMMANDS[CLAIM], argc, argv, why);
}
