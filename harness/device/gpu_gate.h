/* Keeps the engine's stream from starting while the host queues work on it. That work then runs
 * without gaps, however slowly it was launched. */
#pragma once

#include <stdbool.h>

#ifdef __cplusplus
extern "C" {
#endif

/* The gate opens by itself after the limit, since the host may wait for the GPU behind it. */
void gpu_gate_close(double limit_seconds);
void gpu_gate_release(void);

/* After gpu_wait: whether the gate stayed closed until it was released. */
bool gpu_gate_held(void);

#ifdef __cplusplus
}
#endif
