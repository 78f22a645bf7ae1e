#include "report/report.h"
#include "cli/options.h"

bool command_report(int argc, char **argv, failure *why)
{
    static const struct argp_option options[] = {
        {"series", .arg = "KIND", .flags = OPTION_HIDDEN, .doc = "for scripts/plot/front.gp"}, {0}};
    static const struct argp parser = {
        options, .args_doc = "DIR...",
        .doc = "Makes figures and tables from results, in the first DIR's figures/."};
    CLEANUP(invocation_free) invocation asked = invocation_parse(parser, argc, argv);
    const char *kind = option_value(&asked, "series");
    return kind && *asked.operands ? report_series(kind, *asked.operands, asked.operands + 1, why)
                                   : report_write(asked.operands, (size_t)asked.operand_count, why);
}
