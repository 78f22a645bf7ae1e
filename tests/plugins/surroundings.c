/* Variants that compute nothing. They decline, with a note on the process that they run in. */
#include <assay/plugin.h>

#include <glob.h>
#include <sched.h>
#include <stdio.h>
#include <stdlib.h>

/* Also the cores that any of them may run on. */
static assay_result count_threads(assay_call *call)
{
    glob_t threads = {0};
    glob("/proc/self/task/*", 0, NULL, &threads);
    cpu_set_t all = {0};
    for (size_t i = 0; i < threads.gl_pathc; i++) {
        cpu_set_t own = {0};
        sched_getaffinity((pid_t)strtol(strrchr(threads.gl_pathv[i], '/') + 1, NULL, 10),
                          sizeof own, &own);
        CPU_OR(&all, &all, &own);
    }
    snprintf(call->note, sizeof call->note, "the process has %zu threads on %d cores",
             threads.gl_pathc, CPU_COUNT(&all));
    globfree(&threads);
    return ASSAY_DECLINED;
}

static assay_result echo_note(assay_call *call)
{
    const char *note = getenv("NOTE");
    snprintf(call->note, sizeof call->note, "%s", note ? note : "");
    return ASSAY_DECLINED;
}

static const assay_variant variants[] = {
    {sizeof(assay_variant), "count_threads", "det", .run = count_threads},
    {sizeof(assay_variant), "echo_note", "det", .run = echo_note},
    {0},
};

const assay_module assay_plugin = {sizeof(assay_module), ASSAY_PLUGIN_VERSION, "surroundings", "1",
                                   .variants = variants};
