/* A kernel that holds the stream until the host has queued everything behind it.
 *
 * It takes every thread of the GPU, so that no other stream can work unseen in the meantime. One
 * thread watches the host's flag, since hundreds would load the bus, and tells the other blocks.
 */
#include "device/gpu.h"
#include "device/gpu_gate.h"

#include <cuda_runtime.h>
#include <new>

enum { THREADS = 512, SLEEP_NANOSECONDS = 200 };

/* Gates are numbered by tickets. Each field has that of the last gate to reach that state. */
struct signals {
    volatile unsigned closed, released, expired;
};

static __device__ volatile unsigned opened;

static struct {
    signals *host;
    unsigned blocks;
    unsigned ticket;
} gate;

static __device__ long long nanoseconds()
{
    long long now;
    asm volatile("mov.u64 %0, %%globaltimer;" : "=l"(now));
    return now;
}

static __device__ void await_host(signals *host, unsigned ticket, long long limit)
{
    const long long deadline = nanoseconds() + limit;
    while (host->released != ticket) {
        if (nanoseconds() > deadline) {
            host->expired = ticket;
            break;
        }
    }
    opened = ticket;
}

static __global__ void hold(signals *host, unsigned ticket, long long limit)
{
    if (threadIdx.x == 0) {
        if (blockIdx.x == gridDim.x - 1) {
            host->closed = ticket;
        }
        if (blockIdx.x == 0) {
            await_host(host, ticket, limit);
        }
        while (opened != ticket) {
            __nanosleep(SLEEP_NANOSECONDS);
        }
    }
    __syncthreads();
}

static bool prepare(void)
{
    int multiprocessors = 0;
    int resident = 0;
    if (cudaDeviceGetAttribute(&multiprocessors, cudaDevAttrMultiProcessorCount, 0) ||
        cudaOccupancyMaxActiveBlocksPerMultiprocessor(&resident, hold, THREADS, 0) ||
        cudaMallocHost(&gate.host, sizeof *gate.host)) {
        return false;
    }
    new (gate.host) signals();
    gate.blocks = multiprocessors * resident;
    return true;
}

void gpu_gate_close(double limit_seconds)
{
    const auto stream = static_cast<cudaStream_t>(gpu_stream());
    if (gate.blocks || prepare()) {
        hold<<<gate.blocks, THREADS, 0, stream>>>(gate.host, ++gate.ticket, 1e9 * limit_seconds);
        while (gate.host->closed != gate.ticket && cudaStreamQuery(stream) == cudaErrorNotReady) {
        }
    }
}

void gpu_gate_release(void)
{
    if (gate.blocks) {
        gate.host->released = gate.ticket;
    }
}

bool gpu_gate_held(void)
{
    return gate.blocks && gate.host->closed == gate.ticket && gate.host->expired != gate.ticket;
}
