#include "results/merge.h"
#include "cli/commands.h"
#include "results/parts.h"
#include "support/memory.h"

#include <stdlib.h>

enum { OPTION_OUT = 256, OPTION_PARTIAL };

typedef struct {
    const char *out;
    bool partial;
} request;

static error_t take_option(int key, char *argument, struct argp_state *state)
{
    request *asked = state->input;
    asked->out = key == OPTION_OUT ? argument : asked->out;
    asked->partial |= key == OPTION_PARTIAL;
    return key == OPTION_OUT || key == OPTION_PARTIAL ? 0 : ARGP_ERR_UNKNOWN;
}

bool command_merge(int argc, char **argv, failure *why)
{
    static const struct argp_option options[] = {
        {"out", OPTION_OUT, "DIR", .doc = "the new folder of results"},
        {"partial", OPTION_PARTIAL, .doc = "go on although shards are missing or unfinished"},
        {0},
    };
    static const struct argp parser = {options, take_option, "DIR... --out DIR",
                                       .doc = "Joins shards, or other folders of results."};
    request asked = {0};
    char **paths = NULL;
    const size_t count = (size_t)parse_options(&parser, argc, argv, &asked, &paths);
    if (count == 0 || !asked.out) {
        return refuse(why, "merge needs folders of results, and --out DIR");
    }
    stored_folder *folders = allocate(count, sizeof *folders);
    bool fine = true;
    for (size_t i = 0; fine && i < count; i++) {
        fine = stored_read(&folders[i], paths[i], true, why);
    }
    fine = fine && parts_check(folders, count, asked.partial, why) &&
           merge_write(asked.out, folders, count, why);
    for (size_t i = 0; i < count; i++) {
        stored_free(&folders[i]);
    }
    free(folders);
    return fine;
}
