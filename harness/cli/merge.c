#include "results/merge.h"
#include "cli/options.h"
#include "results/parts.h"

bool command_merge(int argc, char **argv, failure *why)
{
    static const struct argp_option options[] = {
        {"out", .arg = "DIR", .doc = "the new folder of results"},
        {"partial", .doc = "go on although shards are missing or unfinished"},
        {0},
    };
    static const struct argp parser = {options, .args_doc = "DIR... --out DIR",
                                       .doc = "Joins shards, or other folders of results."};
    CLEANUP(invocation_free) invocation asked = invocation_parse(parser, argc, argv);
    const size_t count = (size_t)asked.operand_count;
    const char *out = option_value(&asked, "out");
    if (count == 0 || !out) {
        return refuse(why, "merge needs folders of results, and --out DIR");
    }
    AUTO_FREE stored_folder *folders = allocate(count, sizeof *folders);
    bool fine = true;
    for (size_t i = 0; fine && i < count; i++) {
        fine = stored_read(&folders[i], asked.operands[i], true, why);
    }
    fine = fine && parts_check(folders, count, option_value(&asked, "partial"), why) &&
           merge_write(out, folders, count, why);
    for (size_t i = 0; i < count; i++) {
        stored_free(&folders[i]);
    }
    return fine;
}
