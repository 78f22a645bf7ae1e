/* A figure as gnuplot's variables, and running the scripts in share/assay/plot on them. */
#include "report/figure.h"
#include "support/memory.h"
#include "support/paths.h"
#include "support/utf8.h"

#include <ctype.h>
#include <math.h>
#include <spawn.h>
#include <stdatomic.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

/* ---- Variables ---- */

/* Ends a line with `text` as a string in which nothing is a command, a macro or an escape.
 * gnuplot's versions differ in how many digits an octal escape takes, so a digit after one is
 * escaped too. */
static void put_string(FILE *out, const char *text)
{
    bool escaped = false;
    fputs(" = \"", out);
    for (const char *c = text; *c; c++) {
        const unsigned char byte = (unsigned char)*c;
        escaped = iscntrl(byte) || strchr("\\\"'`@#;{}$", byte) || (escaped && isdigit(byte));
        fprintf(out, escaped ? "\\%03o" : "%c", byte);
    }
    fputs("\"\n", out);
}

/* Sets a variable, or with an index above 0 an array's element. NULL is the empty string. */
static void put_text(FILE *out, const char *name, size_t index, const char *text)
{
    AUTO_FREE char *line = utf8_one_line(text ? text : "");
    fprintf(out, index ? "%s[%zu]" : "%s", name, index);
    put_string(out, line);
}

/* gnuplot has no empty arrays. */
static void put_list(FILE *out, const char *name, const char *count, const string_list *list)
{
    fprintf(out, "%s = %zu\narray %s[%zu]\n", count, list->count, name, list->count + 1);
    for (size_t i = 0; i < list->count; i++) {
        put_text(out, name, i + 1, list->items[i]);
    }
}

/* A limit that has one point in a panel gets it twice, to reach to the left and to the right. */
static void put_points(FILE *out, const series *s, bool is_limit)
{
    for (const point *p = s->points, *end = p + s->count; p < end; p++) {
        const bool lone = is_limit && (p == s->points || p[-1].panel != p->panel) &&
                          (p + 1 == end || p[1].panel != p->panel);
        for (int reach = -lone; reach <= lone; reach += 2) {
            fprintf(out, "%.17g %.17g %.17g %.17g %zu %d\n", p->x, isinf(p->y) ? -1 : p->y, p->low,
                    p->high, p->panel + 1, is_limit ? reach : p->marked);
        }
    }
    fputs("\n\n", out);
}

void gnuplot_write(FILE *out, const figure *f)
{
    put_text(out, "title", 0, f->title);
    put_text(out, "x_label", 0, f->x_label);
    put_text(out, "y_label", 0, f->y_label);
    put_text(out, "y_scale", 0, f->y_scale);
    put_list(out, "Caption", "captions", &f->captions);
    put_list(out, "Panel", "panels", &f->panels);
    fprintf(out, "paper_width = %e\nsizes = %zu\narray Size[sizes + 1]\n", f->paper_width,
            f->sizes.count);
    for (size_t i = 0; i < f->sizes.count; i++) {
        fprintf(out, "Size[%zu] = %s\n", i + 1, f->sizes.items[i]);
    }
    fprintf(out,
            "series = %zu\nlimits = %zu\narray Label[series]\narray Remark[series]\n"
            "array Variant[series]\narray Folder[series]\narray Points[series]\n",
            f->series_count, f->limit_count);
    for (size_t i = 1; i <= f->series_count; i++) {
        const series *s = &f->series[i - 1];
        put_text(out, "Label", i, s->label);
        put_text(out, "Remark", i, s->remark);
        put_text(out, "Variant", i, s->variant);
        fprintf(out, "Folder[%zu] = %zu\nPoints[%zu] = %zu\n", i,
                s->folder ? strings_find(&f->folders, s->folder) : 0, i, s->count);
    }
    fputs("$points << END\n", out);
    for (size_t i = 0; i < f->series_count; i++) {
        put_points(out, &f->series[i], i < f->limit_count);
    }
    fprintf(out, "END\ndrawing = \"%s\"\n", f->script);
}

/* ---- Running ---- */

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
        AUTO_FREE char *path = format_text("%s.%s", output, formats[i].extension);
        if (!ends_with(path, formats[i].trailer)) {
            whole =
                fail(why, EXIT_MACHINE_LACKS,
                     "%s was cut short: the disk is full, or the size of files is limited", path);
            unlink(path);
        }
    }
    return whole;
}

static bool draw(const figure *f, const char *folder, failure *why)
{
    FILE *commands = tmpfile();
    if (!commands) {
        return fail_errno(why, "temporary file");
    }
    AUTO_FREE char *scripts = installed_path("share/assay/plot/");
    AUTO_FREE char *output = format_text("%s/%s", folder, f->name);
    gnuplot_write(commands, f);
    fputs("scripts", commands);
    put_string(commands, scripts);
    fputs("output", commands);
    put_string(commands, output);
    fputs("load scripts . drawing\n", commands);
    char *const command[] = {"gnuplot", "--default-settings", "/dev/stdin", NULL};
    const bool fine =
        fflush(commands) == 0 && !ferror(commands) && fseek(commands, 0, SEEK_SET) == 0
            ? (run(command, commands, why) || fail_at(why, "%s", output)) &&
                  check_written(output, why)
            : fail_errno(why, "temporary file");
    fclose(commands);
    return fine;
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
