/* From the command line of verify or sweep to its plan. */
#include "cli/session.h"

#include "problems/problems.h"
#include "support/memory.h"

#include <stdio.h>
#include <stdlib.h>

typedef struct {
    session *asked;
    bool fine;
    failure *why;
} parsing;

static error_t take_option(int key, char *argument, struct argp_state *state)
{
    /* These join the words, since a suite's lines may have them too. */
    static const char *const as_words[] = {[OPTION_TIMEOUT - OPTION_PLUGIN] = "--timeout",
                                           [OPTION_LEVEL - OPTION_PLUGIN] = "--level",
                                           [OPTION_BUDGET - OPTION_PLUGIN] = "--budget",
                                           [OPTION_SAMPLES - OPTION_PLUGIN] = "--samples",
                                           [OPTION_DRAWS - OPTION_PLUGIN] = "--draws",
                                           [OPTION_ROOFLINE - OPTION_PLUGIN] = "--roofline",
                                           [OPTION_MAX_BYTES - OPTION_PLUGIN] = "--max-bytes"};
    parsing *p = state->input;
    session *asked = p->asked;
    switch (key) {
    case OPTION_PLUGIN:
        asked->plugins = grow(asked->plugins, asked->plugin_count, sizeof *asked->plugins);
        asked->plugins[asked->plugin_count++] = argument;
        return 0;
    case OPTION_REQUIRE_GPU:
        asked->require_gpu = true;
        return 0;
    case OPTION_DRY_RUN:
        asked->dry_run = true;
        return 0;
    case OPTION_RESUME:
        asked->resume = true;
        return 0;
    case OPTION_ANY_HOST:
        asked->any_host = true;
        return 0;
    case OPTION_SHARD:
        p->fine = p->fine && shard_parse(&asked->part, argument, p->why);
        return 0;
    case OPTION_OUT:
        asked->out = argument;
        return 0;
    case OPTION_SAVE:
        asked->save = argument;
        return 0;
    case OPTION_JUNIT:
        asked->junit = argument;
        return 0;
    case OPTION_TIMEOUT:
    case OPTION_LEVEL:
    case OPTION_BUDGET:
    case OPTION_SAMPLES:
    case OPTION_DRAWS:
    case OPTION_ROOFLINE:
    case OPTION_MAX_BYTES:
        p->fine =
            p->fine && settings_put(&asked->args, as_words[key - OPTION_PLUGIN], argument, p->why);
        return 0;
    default:
        return ARGP_ERR_UNKNOWN;
    }
}

static bool read_arguments(session *asked, struct argp parser, int argc, char **argv, failure *why)
{
    parsing p = {asked, true, why};
    char **operands = NULL;
    parser.parser = take_option;
    const int count = parse_options(&parser, argc, argv, &p, &operands);
    for (int i = 0; p.fine && i < count; i++) {
        /* A path may hold an equals sign, but only after a slash. */
        if (i == 0 && operands[0][strcspn(operands[0], "/=")] != '=') {
            asked->target = operands[0];
        } else {
            p.fine = settings_add_word(&asked->args, operands[i], why);
        }
    }
    if (p.fine && asked->timed && !asked->target) {
        return fail(why, EXIT_BAD_INPUT,
                    "sweep needs a problem or a suite; 'assay list' shows the problems");
    }
    if (p.fine && asked->timed && !asked->out && !asked->dry_run) {
        return fail(why, EXIT_BAD_INPUT, "sweep needs --out DIR for its results");
    }
    return p.fine;
}

static void print_plan(const plan *work)
{
    for (size_t i = 0; i < work->count; i++) {
        const listed_case *listed = work->listed[i];
        for (const planned_row *row = listed->rows; row < listed->rows + listed->row_count; row++) {
            char *args = with_row_args(format_text("%s", listed->args), row);
            printf("%s%s\n", row->too_slow ? "# too slow: " : "", args);
            free(args);
        }
    }
}

bool session_main(struct argp parser, bool timed, int argc, char **argv, failure *why)
{
    session asked = {.timed = timed, .part.count = 1};
    catalog known = {0};
    bool fine = read_arguments(&asked, parser, argc, argv, why);
    plan work = {.timed = timed, .list_only = asked.dry_run};
    fine = fine && catalog_open(&known, builtin_problems, asked.plugins, asked.plugin_count, why) &&
           shard_plan(&asked.part, &work, &known, asked.target, &asked.args, why);
    if (fine && asked.dry_run) {
        print_plan(&work);
    } else if (fine) {
        fine = session_run(&asked, &known, &work, why);
    }
    plan_free(&work);
    catalog_close(&known);
    settings_free(&asked.args);
    free(asked.plugins);
    return fine;
}
