#include "report/report.h"
#include "cli/commands.h"

enum { OPTION_SERIES = 256 };

static error_t take_option(int key, char *argument, struct argp_state *state)
{
    if (key != OPTION_SERIES) {
        return ARGP_ERR_UNKNOWN;
    }
    *(const char **)state->input = argument;
    return 0;
}

bool command_report(int argc, char **argv, failure *why)
{
    /* Only scripts/plot/front.gp gives this. */
    static const struct argp_option options[] = {
        {"series", OPTION_SERIES, "KIND", .flags = OPTION_HIDDEN}, {0}};
    static const struct argp parser = {
        options, take_option, "DIR...",
        .doc = "Makes figures and tables from results, in the first DIR's figures/."};
    const char *kind = NULL;
    char **operands = NULL;
    const size_t count = (size_t)parse_options(&parser, argc, argv, &kind, &operands);
    return kind && count > 0 ? report_series(kind, operands[0], operands + 1, why)
                             : report_write(operands, count, why);
}
