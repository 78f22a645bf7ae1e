/* One checked call of each row under its device's profiler, with a folder for what that finds. */
#include "cli/options.h"
#include "cli/serve.h"
#include "cli/session.h"
#include "engine/tool.h"
#include "formats/output_file.h"
#include "results/counters.h"
#include "support/clock.h"
#include "support/paths.h"
#include "support/shell.h"

#include <math.h>
#include <stdlib.h>
#include <sys/socket.h>
#include <unistd.h>

enum { SHOWN_KERNELS = 3 };

typedef struct {
    const planned_case *planned;
    const planned_row *row;
    const char *server;
    char *args;
    char *folder;
} profile;

/* `log` gets what the profiler has said, if it has started. */
static bool call_under(const profile *p, const char *launcher, int control, char **log,
                       failure *why)
{
    const bool on_gpu = variant_device(p->row->variant) == ASSAY_MEMORY_CUDA;
    AUTO_FREE char *folder = shell_quoted(p->folder);
    AUTO_FREE char *line =
        format_text("DIR=%s; [ \"$OMP_PLACES$GOMP_CPU_AFFINITY\" ] || export "
                    "OMP_PROC_BIND=\"${OMP_PROC_BIND:-spread}\"; LC_ALL=C exec %s",
                    folder, launcher);
    tool_process tool;
    if (!tool_start(&tool, line, p->server, on_gpu ? TOOL_TRY_GPU : TOOL_TRY_CPU, why)) {
        return fail_at(why, "cannot profile with %s", on_gpu ? "Nsight Compute" : "perf");
    }
    const double seconds = fmin(ceil(p->planned->limits.timeout), INT32_MAX);
    const double deadline = seconds > 0 ? clock_now() + seconds : INFINITY;
    tool_send(&tool, (tool_request){TOOL_PROFILE, (unsigned)seconds, control}, p->args);
    const bool answered = tool_receive(&tool, why);
    const bool is_late = clock_now() >= deadline;
    tool_stop(&tool, log);
    return answered ? !why->status
                    : fail(why, EXIT_CHECK_FAILED, "%s %s; 'assay verify' says more",
                           p->row->variant->name, is_late ? "gave no answer in time" : "crashed");
}

/* Nsight Compute replays each launch for each set of counters. With a cold cache it flushes L2
 * before every replay. */
static bool profile_on_gpu(const profile *p, counter_list *counters, failure *why)
{
    AUTO_FREE char *metrics = counters_ncu_metrics();
    AUTO_FREE char *launcher = format_text(
        "ncu --profile-from-start off --clock-control none --cache-control %s --set full "
        "--metrics %s --export \"$DIR/report\"",
        p->row->warm ? "none" : "all", metrics);
    AUTO_FREE char *log = NULL;
    const bool called = call_under(p, launcher, -1, &log, why);
    const char *error = log ? strstr(log, "==ERROR== ") : NULL;
    if (error && (called || strstr(error, "ERR_NVGPUCTRPERM"))) {
        return fail(why, EXIT_MACHINE_LACKS, "Nsight Compute cannot read the counters: %.*s",
                    (int)strcspn(error, "\n"), error);
    }
    if (!called) {
        return false;
    }
    AUTO_FREE char *folder = shell_quoted(p->folder);
    AUTO_FREE char *export = format_text("cd %s && test -f report.ncu-rep && LC_ALL=C ncu --import "
                                         "report.ncu-rep --csv --page raw --print-units base "
                                         "--print-kernel-base function --metrics %s >launches.csv",
                                         folder, metrics);
    AUTO_FREE char *path = format_text("%s/launches.csv", p->folder);
    return system(export) == 0 // NOLINT(cert-env33-c): the folder is quoted
               ? counters_read_ncu(counters, path, p->planned->test_case.layout.bytes, why)
               : fail(why, EXIT_MACHINE_LACKS,
                      "Nsight Compute has no report; did %s launch a kernel?",
                      p->row->variant->name);
}

static bool profile_on_cpu(const profile *p, counter_list *counters, failure *why)
{
    int control[2];
    if (socketpair(AF_UNIX, SOCK_STREAM, 0, control) != 0) {
        return fail_errno(why, "a socket for perf");
    }
    AUTO_FREE char *events = counters_perf_events();
    AUTO_FREE char *launcher =
        format_text("perf stat -x, --delay=-1 --control=fd:%d,%d -e %s -o \"$DIR/perf.txt\" --",
                    control[0], control[0], events);
    AUTO_FREE char *path = format_text("%s/perf.txt", p->folder);
    const bool called = call_under(p, launcher, control[1], NULL, why);
    close(control[0]);
    close(control[1]);
    return called && counters_read_perf(counters, path, p->planned->test_case.layout.bytes, why);
}

static void print_counters(const counter_list *list)
{
    int kernels = 0;
    for (const counter *c = list->items; c < list->items + list->count; c++) {
        const bool begins_kernel = c > list->items && strcmp(c->part, c[-1].part) != 0;
        kernels += begins_kernel;
        if (kernels > SHOWN_KERNELS) {
            continue;
        }
        if (begins_kernel) {
            printf("  kernel %.90s\n", c->part);
        }
        if (!isnan(c->value)) {
            printf("  %s%-*s %.4g%s%s\n", kernels ? "  " : "", kernels ? 24 : 26, c->name, c->value,
                   *c->unit && *c->unit != '%' ? " " : "", c->unit);
        }
    }
    if (kernels > SHOWN_KERNELS) {
        printf("  and %d more kernels\n", kernels - SHOWN_KERNELS);
    }
}

static bool store(const profile *p, const counter_list *counters, failure *why)
{
    AUTO_FREE char *csv = format_text("%s/counters.csv", p->folder);
    AUTO_FREE char *suite = format_text("%s/row.suite", p->folder);
    output_file out;
    if (!counters_write(counters, csv, why) || !output_file_open(&out, suite, why)) {
        return false;
    }
    fprintf(out.stream, "%s\n", p->args);
    return output_file_close(&out, true, why);
}

static bool profile_row(const profile *p, failure *why)
{
    const bool on_gpu = variant_device(p->row->variant) == ASSAY_MEMORY_CUDA;
    CLEANUP(counters_free) counter_list counters = {0};
    puts(p->args);
    fflush(stdout);
    if (!(on_gpu ? profile_on_gpu : profile_on_cpu)(p, &counters, why) ||
        !store(p, &counters, why)) {
        rmdir(p->folder);
        return false;
    }
    print_counters(&counters);
    printf("  The answer is right. These counters and the full report are in %s.\n", p->folder);
    return on_gpu || !isnan(counters_value(&counters, "cycles")) ||
           fail(why, EXIT_MACHINE_LACKS,
                "perf finds no hardware counters here, as in most virtual machines");
}

static bool profile_case(const invocation *asked, const planned_case *planned, failure *why)
{
    const char *out = option_value(asked, "out") ? option_value(asked, "out") : "profiles";
    AUTO_FREE char *server = serve_command(asked);
    bool fine = make_folder(out, why);
    for (const planned_row *row = planned->rows; fine && row < planned->rows + planned->row_count;
         row++) {
        AUTO_FREE char *args = row_args(planned, row);
        AUTO_FREE char *folder =
            new_numbered_folder(out, planned->test_case.problem->name, row->variant->name, why);
        fine = folder && profile_row(&(profile){planned, row, server, args, folder}, why);
    }
    return fine;
}

static bool run_profile(invocation *asked, failure *why)
{
    const char *target = *asked->operands;
    CLEANUP(settings_free) settings args = {0};
    CLEANUP(plan_free) plan work = {.timed = true};
    if (!target || is_setting(target)) {
        return refuse(why, "profile needs a problem; 'assay list' shows them");
    }
    bool fine = session_read_settings(&args, asked, 1, why) &&
                (settings_find(&args, "variant") ||
                 refuse(why, "name the variant to profile, as in variant=cuda")) &&
                plan_add(&work, &asked->known, target, &args, why);
    for (size_t i = 0; fine && i < work.count; i++) {
        fine = profile_case(asked, &work.cases[i], why);
    }
    return fine;
}

bool command_profile(int argc, char **argv, failure *why)
{
    static const struct argp_option options[] = {
        {"out", .arg = "DIR",
         .doc = "keep each row's report in a new folder here (default: profiles)"},
        {"timeout", .arg = "SECONDS", .doc = "the longest that a row may take"},
        PLUGIN_OPTION,
        DEVICE_OPTION,
        {0},
    };
    static const struct argp parser = {
        options, .args_doc = "PROBLEM [KEY=VALUES...] variant=NAME",
        .doc = "Runs one checked call under Nsight Compute, or on the CPU under perf, and shows "
               "the counters that explain its time."};
    return command_main(parser, argc, argv, run_profile, why);
}
