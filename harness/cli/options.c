#include "cli/options.h"

#include "cli/python_start.h"
#include "cli/streams.h"
#include "device/gpu.h"
#include "device/gpu_choice.h"
#include "problems/problems.h"
#include "results/kept.h"
#include "support/memory.h"
#include "support/shell.h"

#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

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

static bool is_parsing;

/* argp prints --help and exits, without a look at whether it was written. */
static void flush_help(void)
{
    failure why;
    if (is_parsing && !streams_flush(&why)) {
        fprintf(stderr, "assay: %s\n", why.message);
        _exit((int)why.status);
    }
}

invocation invocation_parse(struct argp parser, int argc, char **argv)
{
    static char name[32];
    snprintf(name, sizeof name, "assay %s", argv[0]);
    argv[0] = name;
    given_option *given = allocate((size_t)argc, sizeof *given);
    AUTO_FREE struct argp_option *table = with_keys(parser.options);
    parser.options = table;
    parser.parser = take_option;
    argp_err_exit_status = EXIT_BAD_INPUT;
    int first = argc;
    atexit(flush_help);
    is_parsing = true;
    argp_parse(&parser, argc, argv, 0, &first, &(parse_state){table, given});
    is_parsing = false;
    return (invocation){given, argv + first, .operand_count = argc - first};
}

void invocation_free(invocation *asked)
{
    catalog_close(&asked->known);
    free(asked->options);
}

static bool is_option(const given_option *option, const char *name)
{
    return option->name && strcmp(option->name, name) == 0;
}

/* Adds the --flags from `option` up to the next --plugin, as by extend_text. */
static char *with_flags(char *flags, const given_option *option)
{
    for (; option->name && !is_option(option, "plugin"); option++) {
        if (is_option(option, "flags")) {
            flags = extend_text(flags, "%s%s", *flags ? " " : "", option->value);
        }
    }
    return flags;
}

static bool load_plugins(invocation *asked, failure *why)
{
    AUTO_FREE char *common = with_flags(allocate(1, 1), asked->options);
    bool fine = true;
    for (const given_option *option = asked->options; fine && option->name; option++) {
        if (is_option(option, "plugin")) {
            AUTO_FREE char *flags = with_flags(format_text("%s", common), option + 1);
            fine = compiler_takes(option->value) || strcmp(flags, common) == 0
                       ? catalog_load(&asked->known, option->value, flags, why)
                       : refuse(why, "--flags follows %s, which is not compiled", option->value);
        }
    }
    return fine;
}

bool command_main(struct argp parser, int argc, char **argv, command_body *body, failure *why)
{
    CLEANUP(invocation_free) invocation asked = invocation_parse(parser, argc, argv);
    const char *device = option_value(&asked, "device");
    return kept_restore(why) && python_start_if_wanted(&asked, why) &&
           (!device || gpu_choose(device, why)) &&
           catalog_open(&asked.known, builtin_problems, why) && load_plugins(&asked, why) &&
           body(&asked, why);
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
        if (is_option(option, "plugin") || is_option(option, "flags") ||
            is_option(option, "device")) {
            AUTO_FREE char *value = shell_quoted(option->value);
            line = extend_text(line, " --%s %s", option->name, value);
        }
    }
    return line;
}
