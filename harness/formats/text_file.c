#include "formats/text_file.h"

#include "formats/notice.h"
#include "support/memory_limit.h"
#include "support/redirect.h"
#include "support/utf8.h"

#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>
#include <zlib.h>

/* Large enough to hide the cost of a call, small enough to stop early in an endless binary. */
enum { CHUNK_BYTES = 1 << 18 };

static const char zip_magic[] = "PK\3\4";

static bool begins_with(const char *bytes, int64_t count, const char *mark)
{
    return count >= (int64_t)strlen(mark) && memcmp(bytes, mark, strlen(mark)) == 0;
}

static bool check_stream(gzFile stream, const char *path, failure *why)
{
    int code = Z_OK;
    gzerror(stream, &code);
    switch (code) {
    case Z_OK:
        return true;
    case Z_ERRNO:
        return fail_errno(why, path);
    case Z_MEM_ERROR:
        return fail(why, EXIT_MACHINE_LACKS, "%s: out of memory", path);
    case Z_BUF_ERROR:
        return refuse(why, "%s: the gzip data is cut short", path);
    default:
        return refuse(why, "%s: the gzip data is damaged", path);
    }
}

static bool resize_text(text_file *file, size_t capacity, failure *why)
{
    char *text = (double)capacity <= memory_total() ? realloc(file->text, capacity) : NULL;
    if (!text) {
        fail(why, EXIT_MACHINE_LACKS, "%s: the text does not fit in memory", file->path);
        return false;
    }
    file->text = text;
    return true;
}

static bool read_text(text_file *file, gzFile stream, bool or_numpy, failure *why)
{
    size_t capacity = 0;
    for (size_t length = 0;;) {
        if (length + CHUNK_BYTES >= capacity) {
            capacity = 2 * (length + CHUNK_BYTES);
            if (!resize_text(file, capacity, why)) {
                return false;
            }
        }
        const int count = gzread(stream, file->text + length, CHUNK_BYTES);
        if (count <= 0) {
            file->text[length] = '\0';
            file->length = length;
            return check_stream(stream, file->path, why);
        }
        file->is_npy |= or_numpy && length == 0 && begins_with(file->text, count, NPY_MAGIC);
        file->is_zip |= or_numpy && length == 0 && begins_with(file->text, count, zip_magic);
        if (!file->is_npy && !file->is_zip && memchr(file->text + length, '\0', (size_t)count)) {
            return refuse(
                why, "%s: %s", file->path,
                begins_with(file->text, count, zip_magic)
                    ? "this is a zip archive, such as .npz or .xlsx; save the one table alone"
                    : "the content is binary or UTF-16; save it as UTF-8 text");
        }
        length += (size_t)count;
    }
}

bool text_file_open(text_file *file, const char *path, bool or_numpy, failure *why)
{
    const bool is_stdin = strcmp(path_to_read(path), "-") == 0;
    *file = (text_file){.path = is_stdin ? "standard input" : path};
    gzFile stream = is_stdin ? gzdopen(dup(STDIN_FILENO), "rb") : gzopen(path_to_read(path), "rb");
    if (!stream) {
        return fail_errno(why, file->path);
    }
    const bool complete = read_text(file, stream, or_numpy, why);
    gzclose(stream);
    if (!complete) {
        text_file_close(file);
        return false;
    }
    file->unread = file->text + utf8_mark_length(file->text);
    return true;
}

char *text_file_next(text_file *file)
{
    char *line = file->unread;
    if (!*line) {
        return NULL;
    }
    char *end = line + strcspn(line, "\r\n");
    const bool is_crlf = end[0] == '\r' && end[1] == '\n';
    file->unread = end + (*end != '\0') + is_crlf;
    *end = '\0';
    file->line_number++;
    return line;
}

void text_file_notice(const text_file *file, int64_t line, const char *format, ...)
{
    char text[sizeof((failure){0}.message)];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    if (line == NO_LINE) {
        notice("assay: %s: %s", file->path, text);
    } else {
        notice("assay: %s:%" PRId64 ": %s", file->path, line, text);
    }
}

/* A no-break space or a typeset minus looks right in a message that quotes it. */
static void point_out_lookalikes(failure *why)
{
    static const char *const lookalikes[][2] = {{"\u00A0", "a no-break space"},
                                                {"\u2212", "a typeset minus sign"}};
    for (size_t i = 0; i < sizeof lookalikes / sizeof *lookalikes; i++) {
        if (strstr(why->message, lookalikes[i][0])) {
            const failure cause = *why;
            fail(why, cause.status, "%s; it holds %s", cause.message, lookalikes[i][1]);
        }
    }
}

bool text_file_fail_at(const text_file *file, failure *why)
{
    point_out_lookalikes(why);
    if (file->line_number == NO_LINE) {
        return fail_at(why, "%s", file->path);
    }
    return fail_at(why, "%s:%" PRId64, file->path, file->line_number ? file->line_number : 1);
}

void text_file_close(text_file *file)
{
    free(file->text);
    file->text = NULL;
    file->unread = NULL;
}
