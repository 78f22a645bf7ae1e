#include "report/gnuplot.h"

#include "support/memory.h"
#include "support/paths.h"

#include <ctype.h>
#include <err.h>
#include <spawn.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

FILE *figure_list_add(figure_list *list, figure picture)
{
    list->items = grow(list->items, list->count, sizeof *list->items);
    figure *added = &list->items[list->count++];
    *added = picture;
    FILE *data = open_memstream(&added->data, &added->data_size);
    if (!data) {
        err(EXIT_MACHINE_LACKS, "%s", added->name);
    }
    return data;
}

void figure_list_free(figure_list *list)
{
    for (size_t i = 0; i < list->count; i++) {
        free(list->items[i].name);
        free(list->items[i].data);
    }
    free(list->items);
}

/* gnuplot expands backslash escapes in data, and does not understand CSV's doubled quotes. Its
 * versions differ in how many digits an octal escape takes, so a digit after one is escaped too. */
void gnuplot_field(FILE *data, const char *text, char end)
{
    for (bool escaped = false; *text; text++) {
        escaped = strchr("\\\",", *text) || (escaped && isdigit((unsigned char)*text));
        fprintf(data, escaped ? "\\%03o" : "%c", *text);
    }
    fputc(end, data);
}

void gnuplot_fields(FILE *data, const char *const *texts)
{
    for (; *texts; texts++) {
        gnuplot_field(data, *texts, ',');
    }
}

static bool run(char *const *command, FILE *input, failure *why)
{
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, fileno(input), STDIN_FILENO);
    pid_t child;
    const int error = posix_spawnp(&child, command[0], &actions, NULL, command, environ);
    posix_spawn_file_actions_destroy(&actions);
    if (error) {
        return fail(why, EXIT_MACHINE_LACKS,
                    "cannot run gnuplot (%s); figures need the package gnuplot-nox",
                    strerror(error));
    }
    int status;
    if (waitpid(child, &status, 0) < 0) {
        return fail_errno(why, command[0]);
    }
    return status == 0 || fail(why, EXIT_MACHINE_LACKS, "gnuplot failed; its message is above");
}

static bool ends_with(const char *path, const char *trailer)
{
    char tail[16]; /* the longest trailer, and the line ends or the checksum after it */
    FILE *file = fopen(path, "re");
    if (!file) {
        return false;
    }
    const bool found = fseek(file, -(long)sizeof tail, SEEK_END) == 0 &&
                       fread(tail, sizeof tail, 1, file) == 1 &&
                       memmem(tail, sizeof tail, trailer, strlen(trailer));
    fclose(file);
    return found;
}

/* gnuplot succeeds even if its writes fail. A file that is cut short is removed. */
static bool check_written(const char *output, failure *why)
{
    static const struct {
        const char *extension, *trailer;
    } formats[] = {{"pdf", "%%EOF"}, {"svg", "</svg>"}, {"png", "IEND"}};
    bool whole = true;
    for (size_t i = 0; i < sizeof formats / sizeof *formats; i++) {
        char *path = format_text("%s.%s", output, formats[i].extension);
        if (!ends_with(path, formats[i].trailer)) {
            whole =
                fail(why, EXIT_MACHINE_LACKS,
                     "%s was cut short: the disk is full, or the size of files is limited", path);
            unlink(path);
        }
        free(path);
    }
    return whole;
}

/* The scripts read their data twice, which a pipe would not allow. */
static bool draw(const figure *picture, const char *folder, failure *why)
{
    FILE *data = tmpfile();
    if (!data) {
        return fail_errno(why, "temporary file");
    }
    char *scripts = installed_path("share/assay/plot");
    char *script = format_text("%s/%s.gp", scripts, picture->script);
    char *output = format_text("%s/%s", folder, picture->name);
    /* With "./" in front, a name cannot pass for one of gnuplot's options. */
    char *target = format_text("%s%s", *output == '/' ? "" : "./", output);
    char *const command[] = {"gnuplot", "--default-settings", "-c", script, "/dev/stdin", target,
                             NULL};
    const bool ok =
        fputs(picture->data, data) != EOF && fflush(data) == 0
            ? (run(command, data, why) || fail_at(why, "%s", output)) && check_written(output, why)
            : fail_errno(why, "temporary file");
    free(target);
    free(output);
    free(script);
    free(scripts);
    fclose(data);
    return ok;
}

bool gnuplot_draw(const figure_list *list, const char *folder, failure *why)
{
    atomic_bool failed = false;
#pragma omp parallel for schedule(dynamic)
    for (size_t i = 0; i < list->count; i++) {
        failure own;
        if (!failed && !draw(&list->items[i], folder, &own) && !atomic_exchange(&failed, true)) {
            *why = own;
        }
    }
    return !failed;
}
