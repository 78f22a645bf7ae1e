#include "report/report.h"
#include "cli/commands.h"

bool command_report(int argc, char **argv, failure *why)
{
    static const struct argp parser = {
        .args_doc = "DIR...",
        .doc = "Makes figures and tables from results, in the first DIR's figures/."};
    char **folders = NULL;
    const int count = parse_options(&parser, argc, argv, NULL, &folders);
    return count > 0 ? report_write(folders, (size_t)count, why)
                     : fail(why, EXIT_BAD_INPUT, "report needs a folder of results");
}
