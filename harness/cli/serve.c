/* The process that runs under a sanitizer or a profiler. engine/tool.h is the other end. */
#include "cli/serve.h"

#include "cli/options.h"
#include "device/gpu.h"
#include "engine/direct.h"
#include "engine/exact.h"
#include "engine/tool.h"
#include "plan/suite_line.h"
#include "support/paths.h"
#include "support/shell.h"

#include <dlfcn.h>
#include <stdlib.h>
#include <sys/socket.h>
#include <unistd.h>

typedef struct {
    tool_request request;
    char args[1 << 16];
} message;

static int perf_control;

char *serve_command(const invocation *asked)
{
    AUTO_FREE char *path = realpath(program_path(), NULL);
    return with_common_options(extend_text(shell_quoted(path ? path : ""), " serve"), asked);
}

static void switch_perf(bool on)
{
    const char *order = on ? "enable\n" : "disable\n";
    char acknowledgement[8];
    send(perf_control, order, strlen(order), MSG_NOSIGNAL);
    recv(perf_control, acknowledgement, sizeof acknowledgement, 0);
}

static bool annotate_openmp(failure *why)
{
    AUTO_FREE char *path = installed_path("lib/assay/sanitize/openmp.so");
    return dlopen(path, RTLD_NOW) ||
           fail(why, EXIT_MACHINE_LACKS, "install Valgrind, and build assay again: %s", dlerror());
}

static bool plan_row(plan *to, const catalog *known, char *line, failure *why)
{
    CLEANUP(settings_free) settings args = {0};
    if (!suite_line_take_paths(&args, line, why)) {
        return false;
    }
    char *rest = suite_line_tidy(line);
    const char *problem = strsep(&rest, " ");
    return settings_add_line(&args, rest, why) && plan_add(to, known, problem, &args, why);
}

static bool carry_out(message *asked, const catalog *known, failure *why)
{
    const tool_task task = asked->request.task;
    if (task == TOOL_TRY_CPU || task == TOOL_TRY_OPENMP) {
        return task == TOOL_TRY_CPU || annotate_openmp(why);
    }
    if (task == TOOL_TRY_GPU) {
        return !gpu_open() || fail(why, EXIT_MACHINE_LACKS, "%s", gpu_open());
    }
    CLEANUP(plan_free) plan work = {.timed = true};
    if (!plan_row(&work, known, asked->args, why)) {
        return false;
    }
    const problem_case *test_case = &work.cases->test_case;
    const planned_row row = *work.cases->rows;
    if (task == TOOL_SANITIZE) {
        return exact_run(test_case, row, why);
    }
    perf_control = asked->request.control;
    const bool on_gpu = variant_device(row.variant) == ASSAY_MEMORY_CUDA;
    return direct_profile(test_case, row, on_gpu ? gpu_switch_profiler : switch_perf, why);
}

static bool serve(invocation *asked, failure *why)
{
    AUTO_FREE message *next = allocate(1, sizeof *next);
    ssize_t bytes = 0;
    while ((bytes = recv(STDIN_FILENO, next, sizeof *next - 1, 0)) > 0) {
        failure answer = {0};
        alarm(next->request.seconds);
        if (carry_out(next, &asked->known, &answer)) {
            answer = (failure){0};
        }
        alarm(0);
        send(STDIN_FILENO, &answer, sizeof answer, MSG_NOSIGNAL);
    }
    return bytes == 0 || refuse(why, "serve is started by verify --sanitize and by profile");
}

bool command_serve(int argc, char **argv, failure *why)
{
    static const struct argp_option options[] = {PLUGIN_OPTION, DEVICE_OPTION, {0}};
    static const struct argp parser = {options, .doc = "Calls variants for another assay process."};
    return command_main(parser, argc, argv, serve, why);
}
