#include "device/gpu_choice.h"

#include "support/memory.h"
#include "support/numbers.h"

#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* The kernels are built for Ampere and later. */
enum { LEAST_CAPABILITY = 80 };

static const char VISIBLE[] = "CUDA_VISIBLE_DEVICES";
static int64_t chosen = -1;

bool gpu_choose(const char *number, failure *why)
{
    if (!parse_integer(number, &chosen) || chosen < 0 || chosen > INT_MAX) {
        return refuse(why, "--device %.100s is not a GPU's number, from 0", number);
    }
    const char *visible = getenv(VISIBLE);
    AUTO_FREE char *list = visible ? format_text("%s", visible) : format_text("%d", (int)chosen);
    char *rest = list;
    const char *entry = strsep(&rest, ",");
    for (int64_t i = 0; visible && entry && i < chosen; i++) {
        entry = strsep(&rest, ",");
    }
    const bool listed = entry && *entry && setenv(VISIBLE, entry, 1) == 0;
    return listed || fail(why, EXIT_MACHINE_LACKS, "there is no GPU %s, counting from 0, in %s=%s",
                          number, VISIBLE, visible);
}

void gpu_explain(char *text, size_t size, gpu_refusal r)
{
    if (r.fault == GPU_OLD_FOR_RUNTIME && r.driver == 0) {
        snprintf(text, size, "no GPU: there is no NVIDIA driver");
    } else if (r.capability > 0 && r.capability < LEAST_CAPABILITY) {
        snprintf(text, size,
                 "the GPU is too old: its compute capability is %.1f, and %.1f is needed",
                 r.capability / 10.0, LEAST_CAPABILITY / 10.0);
    } else if (r.fault == GPU_OLD_FOR_RUNTIME || r.fault == GPU_OLD_FOR_PTX) {
        snprintf(text, size,
                 "the NVIDIA driver is too old: it supports CUDA %d.%d, and this build's %s needs "
                 "%d.%d",
                 r.driver / 1000, r.driver % 1000 / 10,
                 r.fault == GPU_OLD_FOR_PTX ? "PTX" : "runtime", r.runtime / 1000,
                 r.runtime % 1000 / 10);
    } else if (r.fault == GPU_ABSENT && chosen >= 0) {
        snprintf(text, size, "there is no GPU %d, counting from 0", (int)chosen);
    } else {
        snprintf(text, size, "%s: %s", r.fault == GPU_ABSENT ? "no GPU" : "the GPU cannot be used",
                 r.error);
    }
}
