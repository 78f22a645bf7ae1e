#include "device/nvml.h"

#include <dlfcn.h>
#include <math.h>

enum { CLOCK_MULTIPROCESSOR = 1, CLOCK_MEMORY = 2 };

/* The power cap, hardware slowdown, both thermal limits, and the power brake. */
enum { THROTTLE_REASONS = 0x04 | 0x08 | 0x20 | 0x40 | 0x80 };

/* Each returns 0 for success. */
static struct {
    bool tried;
    void *device;
    int (*init)(void);
    int (*find_device)(const char *bus_id, void **device);
    int (*driver_version)(char *text, unsigned size);
    int (*max_clock)(void *device, int clock, unsigned *mhz);
    int (*power_limit)(void *device, unsigned *milliwatts);
    int (*throttle_reasons)(void *device, unsigned long long *reasons);
    int (*energy)(void *device, unsigned long long *millijoules);
} nvml;

static bool find(void *library, const char *name, void *function)
{
    void *address = dlsym(library, name);
    memcpy(function, &address, sizeof address);
    return address;
}

static bool nvml_open(void)
{
    void *library = nvml.tried ? NULL : dlopen("libnvidia-ml.so.1", RTLD_NOW);
    nvml.tried = true;
    if (library && find(library, "nvmlInit_v2", &nvml.init) &&
        find(library, "nvmlDeviceGetHandleByPciBusId_v2", &nvml.find_device) &&
        find(library, "nvmlSystemGetDriverVersion", &nvml.driver_version) &&
        find(library, "nvmlDeviceGetMaxClockInfo", &nvml.max_clock) &&
        find(library, "nvmlDeviceGetEnforcedPowerLimit", &nvml.power_limit) &&
        find(library, "nvmlDeviceGetCurrentClocksThrottleReasons", &nvml.throttle_reasons) &&
        find(library, "nvmlDeviceGetTotalEnergyConsumption", &nvml.energy) && nvml.init() == 0) {
        gpu_facts gpu = {0};
#ifdef ASSAY_CUDA
        describe_gpu(&gpu);
#endif
        nvml.find_device(gpu.bus_id, &nvml.device);
    }
    return nvml.device;
}

void nvml_describe(gpu_facts *gpu)
{
    if (nvml_open()) {
        nvml.driver_version(gpu->driver, sizeof gpu->driver);
        nvml.max_clock(nvml.device, CLOCK_MULTIPROCESSOR, &gpu->max_clock_mhz);
        nvml.max_clock(nvml.device, CLOCK_MEMORY, &gpu->memory_clock_mhz);
        nvml.power_limit(nvml.device, &gpu->power_limit_mw);
    }
}

double nvml_joules(void)
{
    unsigned long long millijoules = 0;
    return nvml_open() && nvml.energy(nvml.device, &millijoules) == 0 ? (double)millijoules / 1e3
                                                                      : NAN;
}

bool nvml_is_throttled(void)
{
    unsigned long long reasons = 0;
    return nvml_open() && nvml.throttle_reasons(nvml.device, &reasons) == 0 &&
           reasons & THROTTLE_REASONS;
}
