/* Staged copies, against a stand-in for the GPU that makes each copy as late as it may. */
#include "support/testing.h"

#include "engine/gpu.h"
#include "engine/staged.h"
#include "problems/common/random.h"
#include "support/memory.h"

#include <stdlib.h>

static char staging[2][GPU_STAGING_BYTES];
static struct {
    void *to;
    const void *from;
    size_t bytes;
} queued;

void *gpu_staging(int buffer)
{
    return staging[buffer];
}

const char *gpu_wait(void)
{
    if (queued.bytes) {
        memcpy(queued.to, queued.from, queued.bytes);
    }
    queued.bytes = 0;
    return NULL;
}

void gpu_copy(void *to, const void *from, size_t bytes)
{
    assert_int_equal(queued.bytes, 0);
    queued.to = to;
    queued.from = from;
    queued.bytes = bytes;
}

static void test_round_trips(void **state)
{
    (void)state;
    static const size_t sizes[] = {0, 1, GPU_STAGING_BYTES, 3 * GPU_STAGING_BYTES + 5};
    for (const size_t *size = sizes; size < sizes + sizeof sizes / sizeof *sizes; size++) {
        char *sent = allocate(*size, 1);
        char *device = allocate(*size, 1);
        char *received = allocate(*size, 1);
        random_bytes(sent, (int64_t)*size, *size, 0);
        staged_upload(device, sent, *size);
        assert_true(memcmp(device, sent, *size) == 0);
        memset(staging, 0, sizeof staging);
        staged_download(received, device, *size);
        assert_true(memcmp(received, sent, *size) == 0);
        free(received);
        free(device);
        free(sent);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(test_round_trips)};
    return cmocka_run_group_tests(tests, NULL, NULL) != 0;
}
