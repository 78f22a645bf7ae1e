#include "engine/sanitizers.h"

#include "engine/findings.h"
#include "support/clock.h"
#include "support/memory.h"

#include <math.h>
#include <stdio.h>

/* For one row, without --timeout. The tools slow a kernel by ten to a thousand times. */
static const double USUAL_TIMEOUT = 600;

/* Idle threads must sleep, since several tools share the cores, and Valgrind runs only one thread
 * at a time. Padding keeps a stray read from landing in the next allocation. Only a plug-in
 * in Python needs the interpreter, into which Valgrind must follow the program. */
#define RUN                                                                                        \
    "export OMP_WAIT_POLICY=passive OPENBLAS_NUM_THREADS=1 PYTHONMALLOC=malloc "                   \
    "ASSAY_PYTHON_PEERS=0; exec "
#define COMPUTE_SANITIZER                                                                          \
    RUN "compute-sanitizer --log-file \"$LOG\" --show-backtrace device --report-api-errors no "    \
        "--print-limit 4 --tool "
/* Plug-ins that come as source are compiled again without the instructions that Valgrind lacks. */
#ifdef __x86_64__
#define VALGRIND_COMPILERS                                                                         \
    "P='-mno-avx512f -mno-gfni -mno-vaes -mno-vpclmulqdq'; export CC=\"${CC:-cc} $P\" "            \
    "CXX=\"${CXX:-c++} $P\"; "
#else
#define VALGRIND_COMPILERS ""
#endif
#define VALGRIND                                                                                   \
    VALGRIND_COMPILERS RUN "valgrind --quiet --fullpath-after= --fair-sched=try "                  \
                           "--trace-children=yes --trace-children-skip='*/sh,*cc,*++,*clang' "     \
                           "--suppressions=\"$SHARE/sanitize/valgrind.supp\" --tool="

typedef struct {
    const char *name;
    tool_task first;
    const char *launcher;
} sanitizer;

static const sanitizer SANITIZERS[] = {
    {"memcheck", TOOL_TRY_GPU, COMPUTE_SANITIZER "memcheck --padding 4096"},
    {"racecheck", TOOL_TRY_GPU, COMPUTE_SANITIZER "racecheck"},
    {"initcheck", TOOL_TRY_GPU, COMPUTE_SANITIZER "initcheck"},
    {"synccheck", TOOL_TRY_GPU, COMPUTE_SANITIZER "synccheck"},
#ifdef __SANITIZE_ADDRESS__ /* which Valgrind cannot run */
    {"asan", TOOL_TRY_CPU, RUN},
#else
    {"valgrind", TOOL_TRY_CPU,
     VALGRIND "memcheck --track-origins=yes --redzone-size=4096 --partial-loads-ok=no"},
    {"helgrind", TOOL_TRY_OPENMP, VALGRIND "helgrind --track-lockorders=no"},
#endif
};
enum { SANITIZER_COUNT = sizeof SANITIZERS / sizeof *SANITIZERS };

static bool suits(const sanitizer *which, const planned_row *row)
{
    return (which->first == TOOL_TRY_GPU) == (variant_device(row->variant) == ASSAY_MEMORY_CUDA);
}

static bool start(sanitizers *tools, int index, failure *why)
{
    const sanitizer *which = &SANITIZERS[index];
    tool_process *process = &tools->processes[index];
    bool fine = tool_start(process, which->launcher, tools->server, which->first, why);
    AUTO_FREE char *log = fine ? tool_log(process) : NULL;
    char note[ASSAY_NOTE_SIZE];
    if (fine && findings_read(note, log) != FINDING_NONE) {
        tool_stop(process, NULL);
        fine = fail(why, EXIT_MACHINE_LACKS, "%s", note);
    }
    return fine || fail_at(why, "--sanitize cannot run %s%s",
                           which->first == TOOL_TRY_GPU ? "compute-sanitizer's " : "", which->name);
}

static void record_fault(outcome *row, const char *tool, const char *note)
{
    outcome_end(row, ROW_FAIL, "%s", note);
    snprintf(row->verdict.check, sizeof row->verdict.check, "%s", tool);
    row->verdict.error = 1;
    row->lacks_means = false;
    row->calls = 1;
    row->input = 0;
}

/* The first fault stands, and counts before a skip. Valgrind reports each fault only once, so a
 * process that has had one is replaced. */
static void await_verdict(tool_process *process, const char *tool, double deadline, outcome *row)
{
    failure answer = {0};
    const bool answered = tool_receive(process, &answer);
    const bool is_late = !answered && clock_now() >= deadline;
    AUTO_FREE char *log = tool_log(process);
    char note[ASSAY_NOTE_SIZE];
    const finding_kind found = findings_read(note, log);
    if (answered && !answer.status && found == FINDING_NONE) {
        return;
    }
    tool_stop(process, NULL);
    if (row->status == ROW_FAIL) {
        return;
    }
    const char *cause = found != FINDING_NONE ? note
                        : answered            ? answer.message
                        : is_late             ? "no answer in time; raise --timeout"
                                              : "the process ended";
    if (found == FINDING_FAULT || (found == FINDING_NONE && answer.status == EXIT_CHECK_FAILED)) {
        record_fault(row, tool, cause);
    } else {
        row->lacks_means = true;
        outcome_end(row, ROW_SKIP, "right, but %s could not check it: %.200s", tool, cause);
    }
}

/* The tools work at the same time. */
static bool sanitize_row(sanitizers *tools, const planned_case *planned, const planned_row *row,
                         outcome *result, failure *why)
{
    for (int i = 0; i < SANITIZER_COUNT; i++) {
        if (suits(&SANITIZERS[i], row) && !tools->processes[i].process && !start(tools, i, why)) {
            return false;
        }
    }
    const double seconds =
        ceil(planned->limits.timeout > 0 ? planned->limits.timeout : USUAL_TIMEOUT);
    const tool_request request = {TOOL_SANITIZE, .seconds = (unsigned)fmin(seconds, INT32_MAX)};
    const double deadline = clock_now() + seconds;
    AUTO_FREE char *args = row_args(planned, row);
    for (int i = 0; i < SANITIZER_COUNT; i++) {
        if (suits(&SANITIZERS[i], row)) {
            tool_send(&tools->processes[i], request, args);
        }
    }
    for (int i = 0; i < SANITIZER_COUNT; i++) {
        if (suits(&SANITIZERS[i], row)) {
            await_verdict(&tools->processes[i], SANITIZERS[i].name, deadline, result);
        }
    }
    return true;
}

bool sanitizers_run(sanitizers *tools, const planned_case *planned, outcome *rows, failure *why)
{
    for (size_t i = 0; i < planned->row_count; i++) {
        if (rows[i].status == ROW_PASS && role_is_under_test(planned->rows[i].variant->role) &&
            !sanitize_row(tools, planned, &planned->rows[i], &rows[i], why)) {
            return false;
        }
    }
    return true;
}

void sanitizers_stop(sanitizers *tools)
{
    for (int i = 0; i < SANITIZER_COUNT; i++) {
        tool_stop(&tools->processes[i], NULL);
    }
}
