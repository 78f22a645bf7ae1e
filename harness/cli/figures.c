/* `assay figures`: a paper's figures, tables and claims, from a file with a line for each. */
#include "cli/command_file.h"
#include "cli/requests.h"
#include "results/schema.h"
#include "support/names.h"
#include "support/paths.h"

#include <stdlib.h>
#include <unistd.h>

/* The options that a line `set` gives to all later lines. They change no number. */
static const char *const SETTABLE[] = {"label",     "style",    "width",  "height",       "font",
                                       "font-size", "ceilings", "script", "no-intervals", NULL};

typedef struct {
    const request_command *command; /* NULL for a line `set` */
    invocation given;
    request asked;
} step;

typedef struct {
    const invocation *given; /* the command line */
    const char *home;        /* the file's folder */
    given_option *shared;    /* what has been set so far */
    size_t shared_count;
    string_list outputs;
} build;

/* ---- Reading a line. argp would end the program, with no word of which line is at fault. ---- */

static const struct argp_option *find_option(const request_command *one, const char *word)
{
    const size_t length = strcspn(word + 2, "=");
    for (const struct argp_option *option = one->parser.options; option->name; option++) {
        const bool is_long = word[1] == '-' && strlen(option->name) == length &&
                             !strncmp(option->name, word + 2, length);
        if (is_long || (word[1] == option->key && !word[2])) {
            return option;
        }
    }
    return NULL;
}

static const struct argp_option *find_settable(const char *word, failure *why)
{
    name_list valid = {0};
    for (const char *const *name = SETTABLE; *name; name++) {
        for (const request_command *one = REQUEST_COMMANDS; one->name; one++) {
            const struct argp_option *option = find_option(one, word);
            if (option && strcmp(option->name, *name) == 0) {
                return option;
            }
        }
        name_list_add(&valid, *name);
    }
    refuse(why, "%s cannot be set for all lines; these can: %s", word, valid.text);
    return NULL;
}

/* Moves `words` to the option's last word. */
static bool read_option(given_option *out, const request_command *one, char ***words, failure *why)
{
    const char *word = **words;
    const struct argp_option *option = one ? find_option(one, word) : find_settable(word, why);
    if (!option) {
        return one && refuse(why, "%s has no option %s", one->name, word);
    }
    const char *equals = strchr(word, '=');
    if (option->arg ? !equals && !(*words)[1] : equals != NULL) {
        return refuse(why, option->arg ? "--%s needs a value" : "--%s takes no value",
                      option->name);
    }
    *out = (given_option){option->name, equals ? equals + 1 : option->arg ? *++*words : ""};
    return true;
}

/* A line's own options follow those that were set, and so override them. */
static bool read_words(step *out, const build *b, char **words, size_t count, failure *why)
{
    out->given.options = allocate(b->shared_count + count + 1, sizeof(given_option));
    out->given.operands = allocate(count + 1, sizeof(char *));
    given_option *next = out->given.options;
    for (size_t i = 0; i < b->shared_count; i++) {
        *next++ = b->shared[i];
    }
    for (; *words; words++) {
        if (**words != '-' || !(*words)[1]) {
            out->given.operands[out->given.operand_count++] = *words;
        } else if (!read_option(next++, out->command, &words, why)) {
            return false;
        }
    }
    return true;
}

/* ---- Paths ---- */

/* Takes `path` over. */
static char *path_under(const char *folder, char *path)
{
    if (*path == '/' || strcmp(folder, ".") == 0) {
        return path;
    }
    AUTO_FREE char *relative = path;
    return format_text("%s/%s", folder, relative);
}

/* The first of the command line's that has the problem, or else the first, which will say so. */
static const char *default_folder(const build *b, const char *problem)
{
    char **folders = b->given->operands + 1;
    for (char **folder = folders; *folder; folder++) {
        AUTO_FREE char *path = schema_path(*folder, problem, TABLE_ROWS);
        if (access(path, F_OK) == 0) {
            return *folder;
        }
    }
    return *folders;
}

static bool settle_paths(request *asked, build *b, failure *why)
{
    const char *out = option_value(b->given, "out");
    for (size_t i = 0; i < asked->folders.count; i++) {
        asked->folders.items[i] = path_under(b->home, asked->folders.items[i]);
    }
    if (asked->folders.count == 0) {
        if (!asked->problem || b->given->operand_count < 2) {
            return refuse(
                why,
                "give a folder of results and then a problem, or name the folder after the file");
        }
        strings_add(&asked->folders, default_folder(b, asked->problem));
    }
    asked->output = asked->output ? path_under(out ? out : b->home, asked->output) : NULL;
    return !asked->output || strings_include(&b->outputs, asked->output) ||
           refuse(why, "an earlier line writes %s too", asked->output);
}

/* ---- The file ---- */

static bool find_command(const request_command **out, const char *name, failure *why)
{
    name_list valid = {"set"};
    for (*out = REQUEST_COMMANDS; (*out)->name; ++*out) {
        if (strcmp((*out)->name, name) == 0) {
            return true;
        }
        name_list_add(&valid, (*out)->name);
    }
    *out = NULL;
    return strcmp(name, "set") == 0 || fail_unknown(why, "kind of line", name, &valid);
}

/* A line may be pasted from a terminal, with the program's name. */
static bool read_step(step *out, build *b, string_list line, failure *why)
{
    char **words = line.items + (line.count > 1 && strcmp(line.items[0], "assay") == 0);
    if (!find_command(&out->command, *words, why) ||
        !read_words(out, b, words + 1, line.count, why)) {
        return false;
    }
    if (!out->command) {
        b->shared = out->given.options;
        while (b->shared[b->shared_count].name) {
            b->shared_count++;
        }
        return out->given.operand_count == 0 ||
               refuse(why, "set takes only options, not '%s'", *out->given.operands);
    }
    out->asked = request_of(&out->given);
    out->asked.inherited = b->shared_count;
    out->asked.skips_missing = option_value(b->given, "skip-missing");
    return settle_paths(&out->asked, b, why);
}

/* Every line is read before any is run, so that a mistake in the last is reported at once. */
static bool run_file(const command_file *file, const char *path, const invocation *given,
                     failure *why)
{
    AUTO_FREE char *folder = path_folder(path);
    build b = {given, .home = folder};
    AUTO_FREE step *steps = allocate(file->count, sizeof *steps);
    bool fine = file->count > 0 || refuse(why, "%s has no lines of plot, table or claim", path);
    for (size_t i = 0; fine && i < file->count; i++) {
        fine = read_step(&steps[i], &b, file->items[i].words, why) ||
               fail_at(why, "%s:%zu", path, file->items[i].line);
    }
    for (size_t i = 0; fine && i < file->count; i++) {
        fine = !steps[i].command || steps[i].command->run(&steps[i].asked, why) ||
               fail_at(why, "%s:%zu", path, file->items[i].line);
    }
    for (size_t i = 0; i < file->count; i++) {
        request_free(&steps[i].asked);
        free(steps[i].given.options);
        free(steps[i].given.operands);
    }
    strings_free(&b.outputs);
    return fine;
}

bool command_figures(int argc, char **argv, failure *why)
{
    static const struct argp_option options[] = {
        {"out", .arg = "DIR", .doc = "write into this folder, not the file's"},
        {"skip-missing", .doc = "pass over what the results have no rows for, and say so"},
        {0}};
    static const struct argp parser = {
        options, .args_doc = "FILE [DIR...]",
        .doc = "Runs a file of plot, table and claim commands, and stops at the first that fails. "
               "A line that names no folder takes the first DIR that has its problem."};
    CLEANUP(invocation_free) invocation given = invocation_parse(parser, argc, argv);
    if (given.operand_count == 0) {
        return refuse(why, "figures needs a file of plot, table and claim commands");
    }
    CLEANUP(command_file_free) command_file file;
    return command_file_read(&file, *given.operands, why) &&
           run_file(&file, *given.operands, &given, why);
}
