/* Runs a folder's commands again, each in a process that reads the folder's copies of its files. */
#include "cli/options.h"

#include "results/kept.h"
#include "results/lock.h"
#include "results/stored.h"
#include "support/paths.h"
#include "support/shell.h"
#include "support/string_list.h"

#include <errno.h>
#include <spawn.h>
#include <stdio.h>
#include <sys/wait.h>
#include <unistd.h>

/* These say where a run writes and how it was begun, and not what it runs. */
static const struct {
    const char *name;
    bool has_value;
} DROPPED[] = {{"--out", true},     {"--save", true},      {"--junit", true},
               {"--resume", false}, {"--any-host", false}, {0}};

/* How many words the option takes up, if `word` is it or its abbreviation; otherwise 0. */
static size_t words_of(const char *word, const char *option, bool has_value)
{
    const size_t length = strcspn(word, "=");
    const bool matches = length > strlen("--") && strncmp(word, option, length) == 0;
    return matches ? 1U + (has_value && !word[length]) : 0;
}

static bool plans_agree(const json_t *run, const json_t *other, const char *key)
{
    return json_equal(json_object_get(json_object_get(run, "plan"), key),
                      json_object_get(json_object_get(other, "plan"), key));
}

static bool has_other_shards(const json_t *runs, const json_t *run)
{
    for (size_t i = 0; i < json_array_size(runs); i++) {
        const json_t *other = json_array_get(runs, i);
        if (plans_agree(run, other, "checksum") && !plans_agree(run, other, "shard")) {
            return true;
        }
    }
    return false;
}

/* A resumed run repeats an earlier one, and shards that were merged are run as one. The first
 * release recorded no plan, and each of its runs stands alone. */
static bool repeats_earlier(const json_t *runs, size_t index)
{
    for (size_t i = 0; i < index; i++) {
        if (plans_agree(json_array_get(runs, index), json_array_get(runs, i), "checksum")) {
            return true;
        }
    }
    return false;
}

static bool read_command(string_list *words, const json_t *runs, const json_t *run, const char *out,
                         failure *why)
{
    const json_t *recorded = json_object_get(run, "command");
    const bool was_merged = has_other_shards(runs, run);
    strings_add(words, *command_line);
    for (size_t i = 1, skipped = 0; i < json_array_size(recorded); i += skipped ? skipped : 1) {
        const char *word = json_string_value(json_array_get(recorded, i));
        if (!word) {
            return refuse(why, "the command of run %s was not UTF-8, so it was not recorded",
                          run_id_of(run));
        }
        skipped = was_merged ? words_of(word, "--shard", true) : 0;
        for (size_t d = 0; DROPPED[d].name && !skipped; d++) {
            skipped = words_of(word, DROPPED[d].name, DROPPED[d].has_value);
        }
        if (!skipped) {
            strings_add(words, word);
        }
        if (i == 1) {
            strings_take(words, format_text("--out=%s", out));
        }
    }
    const char *name = words->count > 2 ? words->items[1] : "";
    return strcmp(name, "sweep") == 0 || strcmp(name, "verify") == 0 || strcmp(name, "tune") == 0 ||
           refuse(why, "run %s does not record a command that writes results", run_id_of(run));
}

static void print_command(const string_list *words)
{
    fputs("assay", stderr);
    for (size_t i = 1; i < words->count; i++) {
        AUTO_FREE char *word = shell_word(words->items[i]);
        fprintf(stderr, " %s", word);
    }
    fputc('\n', stderr);
}

/* Rows that fail are for the comparison to judge, so only a run that stops short is a failure. */
static bool run_again(const char *folder, const json_t *runs, const json_t *run, const char *out,
                      failure *why)
{
    CLEANUP(strings_free) string_list words = {0};
    if (!read_command(&words, runs, run, out, why)) {
        return false;
    }
    print_command(&words);
    kept_announce(folder, run);
    pid_t child = 0;
    int status = 0;
    errno = posix_spawn(&child, program_path(), NULL, NULL, words.items, environ);
    if (errno || waitpid(child, &status, 0) < 0) {
        return fail_errno(why, "cannot run assay again");
    }
    json_auto_t *made = runs_read(out, why);
    return (made && !runs_unfinished(made)) ||
           fail(why,
                WIFEXITED(status) && WEXITSTATUS(status) == EXIT_BAD_INPUT ? EXIT_BAD_INPUT
                                                                           : EXIT_MACHINE_LACKS,
                "run %s could not be repeated", run_id_of(run));
}

/* Several plans go to folders of their own, and are then merged. */
static bool run_all(const char *folder, const json_t *runs, const char *out, failure *why)
{
    size_t plans = 0;
    for (size_t i = 0; i < json_array_size(runs); i++) {
        plans += !repeats_earlier(runs, i);
    }
    if (plans <= 1) {
        return run_again(folder, runs, json_array_get(runs, 0), out, why);
    }
    CLEANUP(strings_free) string_list merge = {0};
    strings_add_all(&merge, &(string_list){(char *[]){"merge", "--partial"}, 2});
    strings_take(&merge, format_text("--out=%s", out));
    strings_add(&merge, "--");
    for (size_t i = 0, part = 1; i < json_array_size(runs); i++) {
        if (repeats_earlier(runs, i)) {
            continue;
        }
        strings_take(&merge, format_text("%s/parts/%zu", out, part++));
        if (!run_again(folder, runs, json_array_get(runs, i), merge.items[merge.count - 1], why)) {
            return false;
        }
    }
    /* Parsing overwrites the array, so it gets a copy. */
    const size_t bytes = (merge.count + 1) * sizeof(char *);
    AUTO_FREE char **arguments = memcpy(allocate(1, bytes), merge.items, bytes);
    return command_merge((int)merge.count, arguments, why);
}

bool command_reproduce(int argc, char **argv, failure *why)
{
    static const struct argp_option options[] = {
        {"out", .arg = "DIR", .doc = "the new folder of results"},
        {0},
    };
    static const struct argp parser = {
        options, .args_doc = "DIR --out NEW",
        .doc = "Runs a folder's plan again, from its copies of the plug-ins, the suite and the "
               "inputs. Then it says what differs in the machine and the build, and compares the "
               "rows as 'assay compare' does. This runs the folder's code, so use it on folders "
               "that you trust."};
    CLEANUP(invocation_free) invocation asked = invocation_parse(parser, argc, argv);
    const char *out = option_value(&asked, "out");
    if (asked.operand_count != 1 || !out) {
        return refuse(why, "reproduce needs one folder of results, and --out DIR");
    }
    const char *folder = *asked.operands;
    CLEANUP(stored_free) stored_folder old;
    if (!stored_read(&old, folder, true, why) || !lock_check_absent(runs_path(out), "", why) ||
        !run_all(folder, old.runs, out, why)) {
        return false;
    }
    putchar('\n');
    return command_compare(4, (char *[]){"compare", "--", (char *)folder, (char *)out, NULL}, why);
}
