#include "engine/exact.h"

#include "device/gpu.h"
#include "engine/direct.h"
#include "plan/plugin_access.h"

#include <fcntl.h>
#include <stdlib.h>
#include <unistd.h>

/* NULL if there is no room. Even an empty array has an address. */
static void *copy_exactly(const assay_array *from, bool on_gpu)
{
    const size_t bytes = array_bytes(from);
    void *data = NULL;
    if (on_gpu && (data = gpu_allocate(bytes + !bytes))) {
        gpu_copy(data, from->data, bytes);
        gpu_wait();
    } else if (!on_gpu && posix_memalign(&data, ARRAY_ALIGNMENT, bytes + !bytes) == 0) {
        memcpy(data, from->data, bytes);
    }
    return data;
}

/* Valgrind lets uninitialised values be copied and computed with, and objects only when they decide
 * something or leave the process. */
static void write_outputs_to_null(const assay_array *arrays)
{
    const int nowhere = open("/dev/null", O_WRONLY | O_CLOEXEC);
    for (const assay_array *x = arrays; nowhere >= 0 && x < arrays + ASSAY_MAX_ARRAYS; x++) {
        if (array_is_written(x) && write(nowhere, x->data, array_bytes(x)) < 0) {
            break;
        }
    }
    if (nowhere >= 0) {
        close(nowhere);
    }
}

/* Outputs are copied too, since a kernel must keep the bits after each row's end. */
static bool copy_input(assay_array *arrays, const problem_case *test_case, bool on_gpu,
                       failure *why)
{
    fixture f;
    bool fine = fixture_open_as(&f, test_case, (fixture_mode){.unchecked = true}, why);
    assay_array pristine[ASSAY_MAX_ARRAYS];
    arena_arrays(pristine, &f.map, f.inputs->pristine[ASSAY_MEMORY_HOST]);
    for (int i = 0; fine && i < ASSAY_MAX_ARRAYS; i++) {
        arrays[i] = pristine[i];
        arrays[i].data = pristine[i].use ? copy_exactly(&pristine[i], on_gpu) : NULL;
        fine = arrays[i].data || !arrays[i].use ||
               fail(why, EXIT_MACHINE_LACKS, "no memory for the array %s", arrays[i].name);
    }
    fixture_close(&f);
    return fine;
}

bool exact_run(const problem_case *test_case, planned_row row, failure *why)
{
    const bool on_gpu = variant_memory(row.variant) == ASSAY_MEMORY_CUDA;
    assay_array arrays[ASSAY_MAX_ARRAYS] = {0};
    const fixture_mode mode = {.unchecked = true, .borrowed = arrays};
    const bool fine = copy_input(arrays, test_case, on_gpu, why) &&
                      direct_run(test_case, row, mode, arrays, NULL, why);
    if (fine && !on_gpu) {
        write_outputs_to_null(arrays);
    }
    for (int i = 0; i < ASSAY_MAX_ARRAYS; i++) {
        if (arrays[i].data) {
            (on_gpu ? gpu_free : free)(arrays[i].data);
        }
    }
    return fine;
}
