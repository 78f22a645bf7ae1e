#include "device/gpu.h"
#include "device/gpu_gate.h"

#include <stdlib.h>

const char *gpu_open(void)
{
    return "built without CUDA";
}

// NOLINTBEGIN(misc-unused-parameters)
#pragma GCC diagnostic ignored "-Wunused-parameter"
#define NEVER_CALLED(declaration)                                                                  \
    declaration                                                                                    \
    {                                                                                              \
        abort();                                                                                   \
    }

NEVER_CALLED(void *gpu_stream(void))
NEVER_CALLED(void *gpu_allocate(size_t bytes))
NEVER_CALLED(void gpu_free(void *data))
NEVER_CALLED(void gpu_copy(void *to, const void *from, size_t bytes))
NEVER_CALLED(void *gpu_staging(int buffer))
NEVER_CALLED(bool gpu_equal(const void *a, const void *b, size_t bytes))
NEVER_CALLED(void gpu_flush_cache(void))
NEVER_CALLED(void gpu_reset_persistence(void))
NEVER_CALLED(const char *gpu_wait(void))
NEVER_CALLED(void gpu_switch_profiler(bool on))
NEVER_CALLED(void gpu_mark_start(void))
NEVER_CALLED(void gpu_mark_stop(void))
NEVER_CALLED(double gpu_marked_seconds(void))
NEVER_CALLED(void gpu_gate_close(double limit_seconds))
NEVER_CALLED(void gpu_gate_release(void))
NEVER_CALLED(bool gpu_gate_held(void))
// NOLINTEND(misc-unused-parameters)
