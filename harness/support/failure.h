/* How the harness reports what went wrong: one line of text and the exit status it leads to. */
#pragma once

#include <stdbool.h>

typedef enum {
    EXIT_FINE = 0,
    EXIT_CHECK_FAILED = 1, /* also a system with no solution */
    EXIT_BAD_INPUT = 2,
    EXIT_MACHINE_LACKS = 3, /* a GPU, memory, disk or a program */
} exit_status;

typedef struct {
    exit_status status;
    char message[1024]; /* one line, without the program's name or a final stop */
} failure;

/* Fills in `why` and returns false, so that a function can end with `return fail(...)`. */
bool fail(failure *why, exit_status status, const char *format, ...)
    __attribute__((format(printf, 3, 4)));

/* The usual failure: the command or its input is at fault. */
#define refuse(why, ...) fail(why, EXIT_BAD_INPUT, __VA_ARGS__)

/* Fails with "PATH: " and the text for errno. A full disk or memory is the machine's lack. */
bool fail_errno(failure *why, const char *path);

/* Puts "PLACE: " before the message that `why` already holds, and returns false. */
bool fail_at(failure *why, const char *format, ...) __attribute__((format(printf, 2, 3)));
