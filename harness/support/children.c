#include "support/children.h"

#include "support/affinity.h"
#include "support/memory.h"
#include "support/paths.h"

#include <errno.h>
#include <fcntl.h>
#include <omp.h>
#include <sched.h>
#include <spawn.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

/* More compilers than this could exhaust the memory of a machine with many cores. */
enum { MAX_AT_ONCE = 16 };

typedef struct {
    pid_t id;
    int output;
} process;

static bool start(process *p, char *const *command, failure *why)
{
    p->output = memfd_create("output", MFD_CLOEXEC);
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
    posix_spawn_file_actions_adddup2(&actions, p->output, STDOUT_FILENO);
    posix_spawn_file_actions_adddup2(&actions, p->output, STDERR_FILENO);
    const int error =
        p->output < 0 ? errno : posix_spawnp(&p->id, *command, &actions, NULL, command, environ);
    posix_spawn_file_actions_destroy(&actions);
    if (error && p->output >= 0) {
        close(p->output);
    }
    return !error || fail(why, EXIT_MACHINE_LACKS, "cannot run %s: %s", *command, strerror(error));
}

static bool finish(child *c, process p, failure *why)
{
    int status = -1;
    waitpid(p.id, &status, 0);
    AUTO_FREE char *path = format_text("/proc/self/fd/%d", p.output);
    char *output = file_contents(path, &(size_t){0});
    close(p.output);
    c->output = output ? output : allocate(1, 1);
    c->succeeded = status == 0;
    const int cause = WIFSIGNALED(status) ? WTERMSIG(status) : 0;
    return (cause != SIGINT && cause != SIGTERM && cause != SIGKILL) ||
           fail(why, EXIT_MACHINE_LACKS, "%s was stopped: %s", *c->command, strsignal(cause));
}

bool children_run(child *children, size_t count, failure *why)
{
    const size_t cores = (size_t)omp_get_num_procs();
    const size_t at_once = cores < MAX_AT_ONCE ? cores : MAX_AT_ONCE;
    AUTO_FREE process *processes = allocate(count, sizeof *processes);
    const cpu_set_t pinned = affinity_unpin();
    bool fine = true;
    for (size_t started = 0, finished = 0; finished < started || (fine && started < count);) {
        if (fine && started < count && started - finished < at_once) {
            fine = start(&processes[started], children[started].command, why);
            started += fine;
        } else {
            fine = finish(&children[finished], processes[finished], why) && fine;
            finished++;
        }
    }
    sched_setaffinity(0, sizeof pinned, &pinned);
    return fine;
}
