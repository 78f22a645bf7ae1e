#include "device/host.h"

#include <string.h>
#include <sys/mman.h>

#ifdef __x86_64__
#include <cpuid.h>
#endif

enum { CACHE_LINE = 64, CHUNK = 1 << 20, PARALLEL_MIN = 4 * CHUNK };

void *host_allocate(size_t bytes)
{
    void *data = mmap(NULL, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (data == MAP_FAILED) {
        return NULL;
    }
    /* Page faults would otherwise be most of the cost of a large case. */
    madvise(data, bytes, MADV_HUGEPAGE);
    return data;
}

void host_free(void *data, size_t bytes)
{
    munmap(data, bytes);
}

static size_t chunk_at(size_t offset, size_t bytes)
{
    return bytes - offset < CHUNK ? bytes - offset : CHUNK;
}

void host_copy(void *to, const void *from, size_t bytes)
{
#pragma omp parallel for if (bytes > PARALLEL_MIN)
    for (size_t offset = 0; offset < bytes; offset += CHUNK) {
        memcpy((char *)to + offset, (const char *)from + offset, chunk_at(offset, bytes));
    }
}

void host_fill(void *data, int byte, size_t bytes)
{
#pragma omp parallel for if (bytes > PARALLEL_MIN)
    for (size_t offset = 0; offset < bytes; offset += CHUNK) {
        memset((char *)data + offset, byte, chunk_at(offset, bytes));
    }
}

bool host_equal(const void *a, const void *b, size_t bytes)
{
    bool equal = true;
#pragma omp parallel for reduction(&& : equal) if (bytes > PARALLEL_MIN)
    for (size_t offset = 0; offset < bytes; offset += CHUNK) {
        equal = equal && memcmp((const char *)a + offset, (const char *)b + offset,
                                chunk_at(offset, bytes)) == 0;
    }
    return equal;
}

static void flush_chunk(const char *chunk, size_t bytes)
{
#ifdef __x86_64__
    /* CLFLUSH waits for each line, and is some fifty times slower than its successor. */
    static _Thread_local unsigned features[4];
    if (!features[1]) {
        __get_cpuid_count(7, 0, &features[0], &features[1], &features[2], &features[3]);
    }
    for (const char *line = chunk; line < chunk + bytes; line += CACHE_LINE) {
        if (features[1] & bit_CLFLUSHOPT) {
            __asm__ volatile("clflushopt %0" ::"m"(*line));
        } else {
            __asm__ volatile("clflush %0" ::"m"(*line));
        }
    }
    __asm__ volatile("mfence" ::: "memory");
#elif defined(__aarch64__)
    for (const char *line = chunk; line < chunk + bytes; line += CACHE_LINE) {
        __asm__ volatile("dc civac, %0" ::"r"(line) : "memory");
    }
    __asm__ volatile("dsb ish" ::: "memory");
#else
#error "the harness cannot flush this processor's caches"
#endif
}

void host_flush_cache(const void *data, size_t bytes)
{
#pragma omp parallel for if (bytes > PARALLEL_MIN)
    for (size_t offset = 0; offset < bytes; offset += CHUNK) {
        flush_chunk((const char *)data + offset, chunk_at(offset, bytes));
    }
}
