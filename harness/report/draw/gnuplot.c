#include "report/draw/gnuplot.h"

#include "formats/output_file.h"
#include "report/draw/panel_script.h"
#include "report/draw/summary_script.h"
#include "support/memory.h"
#include "support/paths.h"
#include "support/prefix.h"

#include <errno.h>
#include <spawn.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>
#include <zlib.h>

/* ---- Scripts ---- */

/* A figure that is ready to be written in any format. */
typedef struct {
    const figure *figure;
    page page;
    char *style;
} prepared_figure;

static void prepared_figure_free(prepared_figure *ready)
{
    page_free(&ready->page);
    free(ready->style);
}

static bool prepare_figure(prepared_figure *out, figure *f, failure *why)
{
    AUTO_FREE char *path = installed_path("share/assay/plot/style.gp");
    *out = (prepared_figure){f, .style = file_contents(path, &(size_t){0})};
    if (!out->style) {
        return fail_errno(why, path);
    }
    if (f->is_summary) {
        summary_lay_out(&out->page, f);
        return true;
    }
    return page_lay_out(&out->page, f, why);
}

static void put_script(FILE *out, const prepared_figure *ready, const char *data,
                       const char *output, image_format format)
{
    const drawing d = {ready->figure, &ready->page, ready->style, data, output, format};
    (ready->figure->is_summary ? summary_put_script : panels_put_script)(out, &d);
}

/* With the data inside it, for the formats from `first` to `last`. */
static void put_commands(FILE *out, const prepared_figure *ready, const char *output,
                         image_format first, image_format last)
{
    fputs("set encoding utf8\n$points << END\n", out);
    script_put_data(out, ready->figure);
    fputs("END\n", out);
    for (image_format format = first; format <= last; format++) {
        fputs("reset\n", out);
        put_script(out, ready, "$points", output, format);
    }
}

bool gnuplot_print(FILE *out, figure *f, const char *output, failure *why)
{
    CLEANUP(prepared_figure_free) prepared_figure ready;
    const bool fine = prepare_figure(&ready, f, why);
    if (fine) {
        put_commands(out, &ready, output, IMAGE_PDF, IMAGE_PNG);
    }
    return fine;
}

/* ---- Running ---- */

static bool run_in(const char *folder, FILE *script, failure *why)
{
    char *const command[] = {"gnuplot", "--default-settings", "/dev/stdin", NULL};
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, fileno(script), STDIN_FILENO);
    posix_spawn_file_actions_addchdir_np(&actions, folder);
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
static bool check_written(const char *output, image_format first, image_format last, failure *why)
{
    static const char *const trailers[IMAGE_FORMATS] = {
        [IMAGE_PDF] = "%%EOF", [IMAGE_SVG] = "</svg>", [IMAGE_PNG] = "IEND", [IMAGE_EPS] = "%%EOF"};
    bool whole = true;
    for (image_format format = first; format <= last; format++) {
        AUTO_FREE char *path = format_text("%s.%s", output, image_extension(format));
        if (!ends_with(path, trailers[format])) {
            whole =
                fail(why, EXIT_MACHINE_LACKS,
                     "%s was cut short: the disk is full, or the size of files is limited", path);
            unlink(path);
        }
    }
    return whole;
}

static bool draw_images(const prepared_figure *ready, const char *folder, image_format first,
                        image_format last, failure *why)
{
    FILE *commands = tmpfile();
    if (!commands) {
        return fail_errno(why, "temporary file");
    }
    AUTO_FREE char *output = format_text("%s/%s", folder, ready->figure->name);
    put_commands(commands, ready, ready->figure->name, first, last);
    const bool fine =
        fflush(commands) == 0 && !ferror(commands) && fseek(commands, 0, SEEK_SET) == 0
            ? (run_in(folder, commands, why) || fail_at(why, "%s", output)) &&
                  check_written(output, first, last, why)
            : fail_errno(why, "temporary file");
    fclose(commands);
    return fine;
}

static bool draw_for_report(figure *f, const char *folder, failure *why)
{
    CLEANUP(prepared_figure_free) prepared_figure ready;
    return (prepare_figure(&ready, f, why) || fail_at(why, "%s", f->name)) &&
           draw_images(&ready, folder, IMAGE_PDF, IMAGE_PNG, why);
}

bool gnuplot_draw_all(figure_list *list, const char *folder, failure *why)
{
    atomic_bool failed = false;
#pragma omp parallel for schedule(dynamic)
    for (size_t i = 0; i < list->count; i++) {
        failure own;
        if (!failed && !draw_for_report(&list->items[i], folder, &own) &&
            !atomic_exchange(&failed, true)) {
            *why = own;
        }
    }
    return !failed;
}

/* ---- A script for the user ---- */

/* Its first line holds a checksum of the rest, which shows whether it has been edited. */
static char *stamp_of(const char *body)
{
    const unsigned long checksum = crc32_z(0, (const unsigned char *)body, strlen(body));
    return format_text(
        "# From assay plot (%08lx). Edit it, and run gnuplot on it in this folder.\n", checksum);
}

static bool starts_with_stamp(const char *script, const char *body)
{
    AUTO_FREE char *stamp = stamp_of(body);
    return starts_with(script, stamp);
}

static bool is_edited(const char *script)
{
    const char *line_end = strchr(script, '\n');
    return !line_end || !starts_with_stamp(script, line_end + 1);
}

static bool write_script(const char *path, const char *body, failure *why)
{
    AUTO_FREE char *old = file_contents(path, &(size_t){0});
    if (!old && errno != ENOENT) {
        return fail_errno(why, path);
    }
    if (old && is_edited(old)) {
        return starts_with_stamp(old, body) ||
               refuse(why,
                      "%s has been edited, and was made for another figure or other results; "
                      "move it away to get a new one",
                      path);
    }
    AUTO_FREE char *stamp = stamp_of(body);
    output_file file;
    return output_file_open(&file, path, why) &&
           output_file_close(&file, fprintf(file.stream, "%s%s", stamp, body) > 0, why);
}

static bool write_data(const char *path, const figure *f, failure *why)
{
    output_file file;
    if (!output_file_open(&file, path, why)) {
        return false;
    }
    script_put_data(file.stream, f);
    return output_file_close(&file, !ferror(file.stream), why);
}

static bool run_file(const char *folder, const char *path, failure *why)
{
    FILE *script = fopen(path, "re");
    if (!script) {
        return fail_errno(why, path);
    }
    const bool fine = run_in(folder, script, why) || fail_at(why, "%s", path);
    fclose(script);
    return fine;
}

static bool draw_by_script(const prepared_figure *ready, const char *folder, image_format format,
                           failure *why)
{
    const char *name = ready->figure->name;
    AUTO_FREE char *data = format_text("%s%s.dat", *name == '$' ? "./" : "", name);
    AUTO_FREE char *body = NULL;
    size_t size = 0;
    FILE *memory = open_memstream(&body, &size);
    if (!memory) {
        return fail_errno(why, name);
    }
    put_script(memory, ready, data, name, format);
    fclose(memory);
    AUTO_FREE char *output = format_text("%s/%s", folder, name);
    AUTO_FREE char *script_path = format_text("%s.gp", output);
    AUTO_FREE char *data_path = format_text("%s.dat", output);
    return write_script(script_path, body, why) && write_data(data_path, ready->figure, why) &&
           run_file(folder, script_path, why) && check_written(output, format, format, why);
}

bool gnuplot_draw(figure *f, const char *folder, image_format format, bool keeps_script,
                  failure *why)
{
    CLEANUP(prepared_figure_free) prepared_figure ready;
    if (!prepare_figure(&ready, f, why) || !make_folder(folder, why)) {
        return false;
    }
    if (ready.page.width > f->format.width) {
        fprintf(stderr, "assay: %s is %.2f inches wide, for its longest label to fit\n", f->name,
                ready.page.width);
    }
    return keeps_script ? draw_by_script(&ready, folder, format, why)
                        : draw_images(&ready, folder, format, format, why);
}
