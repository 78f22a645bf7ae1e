#include "formats/text_file.h"

#include "support/memory.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>
#include <zlib.h>

/* Large enough to hide the cost of a call, small enough to stop early in an endless binary. */
enum { CHUNK_BYTES = 1 << 18 };

static const char byte_order_mark[] = "\xEF\xBB\xBF";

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
        return fail(why, EXIT_BAD_INPUT, "%s: the gzip data is cut short", path);
    default:
        return fail(why, EXIT_BAD_INPUT, "%s: the gzip data is damaged", path);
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

static bool read_text(text_file *file, gzFile stream, failure *why)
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
            return check_stream(stream, file->path, why);
        }
        if (memchr(file->text + length, '\0', (size_t)count)) {
            return fail(why, EXIT_BAD_INPUT,
                        "%s: the content is binary or UTF-16; save it as UTF-8 text", file->path);
        }
        length += (size_t)count;
    }
}

bool text_file_open(text_file *file, const char *path, failure *why)
{
    const bool is_stdin = strcmp(path, "-") == 0;
    *file = (text_file){.path = is_stdin ? "standard input" : path};
    gzFile stream = is_stdin ? gzdopen(dup(STDIN_FILENO), "rb") : gzopen(path, "rb");
    if (!stream) {
        return fail_errno(why, file->path);
    }
    const bool complete = read_text(file, stream, why);
    gzclose(stream);
    if (!complete) {
        text_file_close(file);
        return false;
    }
    const size_t mark_length = sizeof byte_order_mark - 1;
    const bool marked = strncmp(file->text, byte_order_mark, mark_length) == 0;
    file->unread = file->text + (marked ? mark_length : 0);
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

bool text_file_blame(const text_file *file, failure *why)
{
    return fail_at(why, "%s:%" PRId64, file->path, file->line_number ? file->line_number : 1);
}

void text_file_close(text_file *file)
{
    free(file->text);
    file->text = NULL;
    file->unread = NULL;
}
