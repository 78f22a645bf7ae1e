/* The lines of a UTF-8 text file, gzipped or not, with LF, CRLF or CR endings. */
#pragma once

#include "support/failure.h"

#include <stddef.h>
#include <stdint.h>

/* How NumPy's files begin. */
#define NPY_MAGIC "\x93NUMPY"

/* The line number of a fault that lies on no one line. */
enum { NO_LINE = -1 };

typedef struct {
    char *text;                  /* the whole content */
    char *unread;                /* the part of it that no line has come from yet */
    const char *path;            /* for messages: the caller's string, or "standard input" */
    int64_t line_number;         /* of the line returned last, from 1 */
    size_t length;               /* of `text` */
    bool is_npy, is_zip;         /* and so has no lines */
    struct long_integers *exact; /* if not NULL, a reader of doubles offers its numbers to it */
} text_file;

/* Reads the whole file, so that nothing can fail afterwards. "-" is standard input. A byte order
 * mark is dropped. After a failure there is nothing to close. With `or_numpy`, a .npy file or a zip
 * archive opens too. */
bool text_file_open(text_file *file, const char *path, bool or_numpy, failure *why);

/* The next line without its ending, or NULL at the end. It is writable, and lasts until closing. */
char *text_file_next(text_file *file);

/* Says on standard error what a reader leaves out or doubts, after "FILE:LINE: ". */
void text_file_notice(const text_file *file, int64_t line, const char *format, ...)
    __attribute__((format(printf, 3, 4)));

/* Puts "FILE:LINE: " before the message that `why` already holds, and returns false. */
bool text_file_fail_at(const text_file *file, failure *why);

void text_file_close(text_file *file);
