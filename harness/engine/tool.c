#include "engine/tool.h"

#include "support/memory.h"
#include "support/paths.h"
#include "support/utf8.h"

#include <fcntl.h>
#include <spawn.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

static bool spawn(tool_process *tool, char *script, char *log_path, failure *why)
{
    int ends[2];
    if (socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0, ends) != 0) {
        return fail_errno(why, "a socket for the tool");
    }
    posix_spawn_file_actions_t files;
    posix_spawn_file_actions_init(&files);
    posix_spawn_file_actions_adddup2(&files, ends[1], STDIN_FILENO);
    posix_spawn_file_actions_adddup2(&files, tool->log, STDOUT_FILENO);
    posix_spawn_file_actions_adddup2(&files, tool->log, STDERR_FILENO);
    AUTO_FREE char *share = installed_path("share/assay");
    char *arguments[] = {"sh", "-c", script, "sh", log_path, share, NULL};
    const int error = posix_spawn(&tool->process, "/bin/sh", &files, NULL, arguments, environ);
    posix_spawn_file_actions_destroy(&files);
    close(ends[1]);
    tool->socket = ends[0];
    if (error) {
        close(tool->socket);
        tool->process = 0;
    }
    return !error || fail(why, EXIT_MACHINE_LACKS, "cannot start a shell: %s", strerror(error));
}

static const char *last_line(char *text)
{
    size_t length = text ? strlen(text) : 0;
    while (length > 0 && strchr("\n ", text[length - 1])) {
        text[--length] = '\0';
    }
    if (length == 0) {
        return "it ended without a word";
    }
    const char *end = strrchr(text, '\n');
    return end ? end + 1 : text;
}

static bool try_out(tool_process *tool, tool_task first, failure *why)
{
    tool_send(tool, (tool_request){.task = first}, "");
    const bool answered = tool_receive(tool, why);
    if (answered && !why->status) {
        return true;
    }
    AUTO_FREE char *log = NULL;
    tool_stop(tool, &log);
    return !answered && fail(why, EXIT_MACHINE_LACKS, "%.500s", last_line(log));
}

bool tool_start(tool_process *tool, const char *launcher, const char *server, tool_task first,
                failure *why)
{
    const char *folder = getenv("TMPDIR");
    AUTO_FREE char *path = format_text("%s/assay-XXXXXX", folder && *folder ? folder : "/tmp");
    *tool = (tool_process){.log = mkostemp(path, O_APPEND | O_CLOEXEC)};
    if (tool->log < 0) {
        return fail_errno(why, path);
    }
    AUTO_FREE char *script = format_text("LOG=$1 SHARE=$2; %s %s", launcher, server);
    const bool spawned = spawn(tool, script, path, why);
    if (!spawned) {
        close(tool->log);
    }
    const bool fine = spawned && try_out(tool, first, why);
    unlink(path);
    return fine;
}

void tool_send(const tool_process *tool, tool_request request, const char *args)
{
    struct iovec parts[] = {{&request, sizeof request}, {(char *)args, strlen(args) + 1}};
    sendmsg(tool->socket, &(struct msghdr){.msg_iov = parts, .msg_iovlen = 2}, MSG_NOSIGNAL);
}

bool tool_receive(const tool_process *tool, failure *answer)
{
    return recv(tool->socket, answer, sizeof *answer, 0) == sizeof *answer;
}

char *tool_log(const tool_process *tool)
{
    const off_t bytes = lseek(tool->log, 0, SEEK_END);
    char *text = allocate((size_t)bytes + 1, 1);
    const ssize_t got = pread(tool->log, text, (size_t)bytes, 0);
    for (ssize_t i = 0; i < got; i++) {
        text[i] = (char)(text[i] ? text[i] : ' ');
    }
    return utf8_make_valid(text);
}

/* A worker may have inherited the socket, so closing it would not be noticed. */
void tool_stop(tool_process *tool, char **log)
{
    if (!tool->process) {
        return;
    }
    shutdown(tool->socket, SHUT_RDWR);
    waitpid(tool->process, NULL, 0);
    if (log) {
        *log = tool_log(tool);
    }
    close(tool->socket);
    close(tool->log);
    tool->process = 0;
}
