/* A second process of this program, which calls variants under a sanitizer or a profiler.
 *
 * Such a tool has to start the process that it watches, so a forked worker will not do. The process
 * gets each row as text, on a socket that is its standard input. cli/serve.c is the other end.
 */
#pragma once

#include "support/failure.h"

#include <sys/types.h>

typedef enum {
    /* These start a process off, and take no row. */
    TOOL_TRY_CPU,
    TOOL_TRY_OPENMP, /* and explain it to Helgrind */
    TOOL_TRY_GPU,
    TOOL_SANITIZE,
    TOOL_PROFILE,
} tool_task;

/* A row's arguments follow it, in the same message. The answer is a `failure`. */
typedef struct {
    tool_task task;
    unsigned seconds; /* after which the process ends itself; 0 for no limit */
    int control;      /* for a profile on the CPU, the socket that switches perf on and off */
} tool_request;

typedef struct {
    pid_t process; /* 0 while there is none */
    int socket;
    int log; /* a file with what the process and the tool have printed */
} tool_process;

/* Runs the shell command `LAUNCHER SERVER`, in which $LOG names the log and $SHARE the program's
 * data, and has it do a first task. If it cannot, the machine lacks the tool. */
bool tool_start(tool_process *tool, const char *launcher, const char *server, tool_task first,
                failure *why);

void tool_send(const tool_process *tool, tool_request request, const char *args);

/* False if the process has ended instead. */
bool tool_receive(const tool_process *tool, failure *answer);

/* The whole log, for the caller to free. */
char *tool_log(const tool_process *tool);

/* Lets the process end, and waits for that. If `log` is not NULL, it gets the final log. */
void tool_stop(tool_process *tool, char **log);
