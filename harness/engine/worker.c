#include "engine/worker.h"

#include "device/limits.h"
#include "engine/describe.h"
#include "engine/fixture.h"
#include "support/clock.h"
#include "support/memory.h"
#include "support/memory_limit.h"
#include "support/python.h"
#include "support/random.h"
#include "support/utf8.h"

#include <errno.h>
#include <math.h>
#include <poll.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

enum { POLL_MILLISECONDS = 50, GRACE_SECONDS = 3, DESCRIBE_MACHINE = -1 };

/* Without --timeout, a call may take this long, plus a multiple of its estimate. */
static const double BASE_TIMEOUT = 60;
static const double TIMEOUT_ESTIMATES = 20;

/* A problem's generator and check get a multiple of a call's time, and then as long as plain code
 * might need for the case's effort and bytes. */
static const double PROBLEM_TIMEOUTS = 10;
static const double LEAST_PROBLEM_TIMEOUT = 3;
static const double PLAIN_RATE = 1e7;

typedef enum { ANSWERED, DIED, HUNG } ending;

typedef struct {
    int64_t index; /* of a case, or DESCRIBE_MACHINE */
    uint64_t fresh_seed;
} request;

/* The answer is a byte; a worker that cannot go on just ends. */
static _Noreturn void serve(const worker *w, int socket)
{
    request asked;
    while (recv(socket, &asked, sizeof asked, MSG_WAITALL) == sizeof asked) {
        const round_settings round = {w->plan->timed, asked.fresh_seed, &w->shared->beat,
                                      w->plan->energy};
        if (asked.index == DESCRIBE_MACHINE) {
            describe_machine(&w->shared->machine, w->plan);
        } else if (!runner_run_case(&w->plan->cases[asked.index], round, w->shared->rows)) {
            break;
        }
        send(socket, "", 1, MSG_NOSIGNAL);
    }
    if (python_current()) {
        fflush(NULL);
        python_current()->exit(EXIT_FINE);
    }
    exit(EXIT_FINE);
}

static bool start(worker *w, failure *why)
{
    int sockets[2];
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, sockets) != 0) {
        return fail(why, EXIT_MACHINE_LACKS, "cannot start a worker: %s", strerror(errno));
    }
    fflush(NULL);
    const pid_t parent = getpid();
    const pid_t process = python_current() ? python_current()->fork() : fork();
    if (process == 0) {
        prctl(PR_SET_PDEATHSIG, SIGKILL);
        if (getppid() != parent) {
            _exit(EXIT_FINE);
        }
        close(sockets[0]);
        serve(w, sockets[1]);
    }
    if (process < 0) {
        fail(why, EXIT_MACHINE_LACKS, "cannot start a worker: %s", strerror(errno));
        close(sockets[0]);
    }
    close(sockets[1]);
    w->process = process < 0 ? 0 : process;
    w->socket = sockets[0];
    return process > 0;
}

/* Returns the wait status. */
static int reap(worker *w)
{
    int status = 0;
    close(w->socket);
    waitpid(w->process, &status, 0);
    w->process = 0;
    return status;
}

static double timeout_of_problem(const planned_case *planned)
{
    const assay_layout *layout = &planned->test_case.layout;
    const double of_call = planned->limits.timeout > 0 ? planned->limits.timeout : BASE_TIMEOUT;
    return fmax(LEAST_PROBLEM_TIMEOUT, PROBLEM_TIMEOUTS * of_call) +
           (fmax(layout->effort, layout->work) + case_bytes(&planned->test_case)) / PLAIN_RATE;
}

static double timeout_of(const planned_case *planned, int index, bool in_problem)
{
    if (in_problem) {
        return timeout_of_problem(planned);
    }
    const planned_row *row = &planned->rows[index];
    return planned->limits.timeout > 0
               ? planned->limits.timeout
               : BASE_TIMEOUT + TIMEOUT_ESTIMATES *
                                    case_estimate(&planned->test_case, row->variant, row->threads);
}

static ending ask(worker *w, int64_t index)
{
    heartbeat *beat = &w->shared->beat;
    heartbeat_set(beat, -1, false);
    const request asked = {index, random_word(w->fresh_seed, w->requests++)};
    send(w->socket, &asked, sizeof asked, MSG_NOSIGNAL);
    unsigned calls = beat->calls;
    double since = clock_now();
    while (poll(&(struct pollfd){w->socket, POLLIN, 0}, 1, POLL_MILLISECONDS) <= 0) {
        const int row = beat->row;
        const bool in_problem = beat->in_problem;
        if (calls != beat->calls || (row < 0 && !in_problem)) {
            calls = beat->calls;
            since = clock_now();
        } else if (clock_now() - since > timeout_of(&w->plan->cases[index], row, in_problem)) {
            kill(w->process, SIGKILL);
            heartbeat_set(beat, row, in_problem);
            return HUNG;
        }
    }
    char answer = 0;
    return recv(w->socket, &answer, 1, 0) == 1 ? ANSWERED : DIED;
}

static char *describe_exit(int status)
{
    return WIFSIGNALED(status) ? format_text("%s", strsignal(WTERMSIG(status)))
                               : format_text("exit status %d", WEXITSTATUS(status));
}

bool worker_open(worker *w, const plan *work, failure *why)
{
    size_t rows = work->trials ? MAX_HEAT : 0;
    for (size_t i = 0; i < work->count; i++) {
        rows = work->cases[i].row_count > rows ? work->cases[i].row_count : rows;
    }
    *w = (worker){.plan = work, .shared_bytes = sizeof(shared_page) + rows * sizeof(outcome)};
    void *shared =
        mmap(NULL, w->shared_bytes, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    if (shared == MAP_FAILED) {
        return fail_errno(why, "memory for the worker");
    }
    w->shared = shared;
    if (getentropy(&w->fresh_seed, sizeof w->fresh_seed) != 0) {
        return fail_errno(why, "a random seed");
    }
    if (!start(w, why)) {
        return false;
    }
    if (ask(w, DESCRIBE_MACHINE) == ANSWERED) {
        return true;
    }
    AUTO_FREE char *cause = describe_exit(reap(w));
    return fail(why, EXIT_MACHINE_LACKS, "the worker died while looking at the machine: %s", cause);
}

void worker_retire(worker *w)
{
    if (w->process) {
        reap(w);
    }
}

const plan *worker_assign(worker *w, const plan *work)
{
    const plan *before = w->plan;
    worker_retire(w);
    w->plan = work;
    return before;
}

void worker_close(worker *w)
{
    worker_retire(w);
    if (w->shared) {
        munmap(w->shared, w->shared_bytes);
    }
}

static size_t count_pending(const outcome *rows, size_t count)
{
    size_t pending = 0;
    for (size_t i = 0; i < count; i++) {
        pending += rows[i].status == ROW_PENDING;
    }
    return pending;
}

/* The skips that need no worker, and so no inputs. */
static void skip_unrunnable(const planned_case *planned, const machine *here, outcome *rows)
{
    const double needed = fixture_host_bytes(&planned->test_case);
    for (size_t i = 0; i < planned->row_count; i++) {
        const planned_row *row = &planned->rows[i];
        if (rows[i].status != ROW_PENDING) {
            continue;
        }
        if (needed > memory_total()) {
            rows[i].lacks_means = true;
            outcome_end(&rows[i], ROW_SKIP,
                        "the case needs %.3g GB of memory, and the machine has %.3g", needed / 1e9,
                        memory_total() / 1e9);
        } else if (variant_device(row->variant) == ASSAY_MEMORY_CUDA && *here->no_gpu) {
            outcome_end(&rows[i], ROW_SKIP, "%s", here->no_gpu);
        } else if (row->threads > limits_most_threads()) {
            outcome_end(&rows[i], ROW_SKIP,
                        "OMP_THREAD_LIMIT or OMP_MAX_ACTIVE_LEVELS limits the threads to %d",
                        limits_most_threads());
        } else if (row->too_slow) {
            outcome_end(&rows[i], ROW_SKIP,
                        "too slow at this size; name it with variant= to run it");
        }
    }
}

/* A scheduler ends a job's processes one by one. If the worker's turn came first, this process must
 * not live to record a crash, which a resumed sweep would keep. */
static void wait_grace_period(int status)
{
    const int cause = WIFSIGNALED(status) ? WTERMSIG(status) : 0;
    if (cause == SIGTERM || cause == SIGKILL || cause == SIGINT || cause == SIGHUP) {
        sleep(GRACE_SECONDS);
    }
}

static void end_pending(outcome *rows, size_t count, row_status status, const char *cause)
{
    for (outcome *row = rows; row < rows + count; row++) {
        if (row->status == ROW_PENDING) {
            row->lacks_means = status == ROW_SKIP;
            outcome_end(row, status, "while making or checking the case: %s", cause);
        }
    }
}

/* Ends the row that was running. If none was, no row of the case can be trusted to run. */
static void record_exit(worker *w, const planned_case *planned, ending end, size_t were_pending)
{
    outcome *rows = w->shared->rows;
    const int running = w->shared->beat.row;
    const bool in_problem = w->shared->beat.in_problem;
    const int status = reap(w);
    if (end == DIED) {
        wait_grace_period(status);
    }
    AUTO_FREE char *cause = end == HUNG ? format_text("no answer within %.3g s",
                                                      timeout_of(planned, running, in_problem))
                                        : describe_exit(status);
    const row_status stopped = end == HUNG ? ROW_TIMEOUT : ROW_CRASH;
    const bool lacks_memory = WIFEXITED(status) && WEXITSTATUS(status) == EXIT_MACHINE_LACKS;
    if (running >= 0 && !(in_problem && lacks_memory)) {
        outcome_end(&rows[running], stopped, "%s%s",
                    in_problem ? "while checking its answer: " : "", cause);
    } else if (count_pending(rows, planned->row_count) == were_pending) {
        end_pending(rows, planned->row_count, lacks_memory ? ROW_SKIP : stopped,
                    lacks_memory ? "out of memory" : cause);
    }
}

/* A row that is left pending starts its round again, so what it got of this one is dropped. */
static void collect(outcome *to, const outcome *from, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        if (to[i].status == ROW_PENDING && from[i].status != ROW_PENDING) {
            outcome_copy(&to[i], &from[i]);
            assay_verdict *verdict = &to[i].verdict;
            verdict->note[sizeof verdict->note - 1] = '\0';
            verdict->check[sizeof verdict->check - 1] = '\0';
            utf8_make_valid(verdict->note);
            utf8_make_valid(verdict->check);
        }
    }
}

bool worker_run(worker *w, size_t index, outcome *rows, failure *why)
{
    const planned_case *planned = &w->plan->cases[index];
    skip_unrunnable(planned, &w->shared->machine, rows);
    for (size_t pending = 0; (pending = count_pending(rows, planned->row_count));) {
        if (!w->process && !start(w, why)) {
            return false;
        }
        for (size_t i = 0; i < planned->row_count; i++) {
            outcome_copy(&w->shared->rows[i], &rows[i]);
        }
        const ending end = ask(w, (int64_t)index);
        if (end != ANSWERED) {
            record_exit(w, planned, end, pending);
        }
        collect(rows, w->shared->rows, planned->row_count);
    }
    return file_cache_check_unchanged(&planned->test_case.input, why);
}
