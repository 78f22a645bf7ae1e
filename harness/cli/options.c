#include "cli/options.h"

#include "device/gpu.h"
#include "device/gpu_choice.h"
#include "problems/problems.h"
#include "support/memory.h"
#include "support/shell.h"

#include <stdlib.h>

/* argp takes a key outside ASCII for an option that has no short form. */
enum { FIRST_KEY = 256 };

typedef struct {
    struct argp_option *table;
    given_option *next;
} parse_state;

/* A copy in which every option has a key, for the caller to free. */
static struct argp_option *with_keys(const struct argp_option *options)
{
    size_t count = 0;
    while (options[count].doc) {
        count++;
    }
    struct argp_option *table = allocate(count + 1, sizeof *table);
    for (size_t i = 0; i < count; i++) {
        table[i] = options[i];
        table[i].key = table[i].name && !table[i].key ? FIRST_KEY + (int)i : table[i].key;
    }
    return table;
}

static error_t take_option(int key, char *argument, struct argp_state *state)
{
    parse_state *parsing = state->input;
    for (const struct argp_option *option = parsing->table; option->doc; option++) {
        if (option->name && option->key == key) {
            *parsing->next++ = (given_option){option->name, argument ? argument : ""};
            return 0;
        }
    }
    return ARGP_ERR_UNKNOWN;
}

bool command_main(struct argp parser, int argc, char **argv, command_body *body, failure *why)
{
    invocation asked = {.options = allocate((size_t)argc, sizeof(given_option))};
    parse_state parsing = {with_keys(parser.options), asked.options};
    parser.options = parsing.table;
    parser.parser = take_option;
    asked.operand_count = parse_options(&parser, argc, argv, &parsing, &asked.operands);
    const char *device = option_value(&asked, "device");
    bool fine =
        (!device || gpu_choose(device, why)) && catalog_open(&asked.known, builtin_problems, why);
    for (const given_option *option = asked.options; fine && option->name; option++) {
        fine =
            strcmp(option->name, "plugin") != 0 || catalog_load(&asked.known, option->value, why);
    }
    fine = fine && body(&asked, why);
    catalog_close(&asked.known);
    free(parsing.table);
    free(asked.options);
    return fine;
}

bool require_gpu(const invocation *asked, const machine *here, failure *why)
{
    if (!option_value(asked, "device") && !option_value(asked, "require-gpu")) {
        return true;
    }
    const char *obstacle = here ? here->no_gpu : gpu_open();
    return !obstacle || !*obstacle || fail(why, EXIT_MACHINE_LACKS, "%s", obstacle);
}

char *with_common_options(char *line, const invocation *asked)
{
    for (const given_option *option = asked->options; option->name; option++) {
        if (strcmp(option->name, "plugin") == 0 || strcmp(option->name, "device") == 0) {
            char *value = shell_quoted(option->value);
            line = extend_text(line, " --%s %s", option->name, value);
            free(value);
        }
    }
    return line;
}
