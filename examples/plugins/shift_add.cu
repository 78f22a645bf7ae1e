/* A CUDA variant of gf256-mul: a thread for each entry of C, which multiplies by shifts and adds.
 *
 *     nvcc -std=c++20 -arch=native -shared -Xcompiler -fPIC $(pkg-config --cflags assay) \
 *         shift_add.cu -o shift_add.so
 *     assay verify gf256-mul variant=shift-add --plugin shift_add.so --require-gpu
 */
#include <assay/plugin.h>

#include <stdio.h>

enum { THREADS = 256 };

static __device__ uint8_t &entry(const assay_array &matrix, int64_t row, int64_t col)
{
    return static_cast<uint8_t *>(matrix.data)[row * matrix.stride + col];
}

static __device__ unsigned times(unsigned x, unsigned y, unsigned polynomial)
{
    unsigned product = 0;
    for (int bit = 7; bit >= 0; bit--) {
        product = (product << 1) ^ (product >> 7) * polynomial ^ (y >> bit & 1) * x;
    }
    return product;
}

static __global__ void multiply(assay_array c, assay_array a, assay_array b, bool b_transposed,
                                unsigned polynomial)
{
    const int64_t index = int64_t(blockIdx.x) * THREADS + threadIdx.x;
    const int64_t i = index / c.cols;
    const int64_t j = index % c.cols;
    if (i >= c.rows) {
        return;
    }
    unsigned sum = c.use == ASSAY_INPUT_OUTPUT ? entry(c, i, j) : 0; /* op=addmul */
    for (int64_t k = 0; k < a.cols; k++) {
        sum ^= times(entry(a, i, k), b_transposed ? entry(b, j, k) : entry(b, k, j), polynomial);
    }
    entry(c, i, j) = uint8_t(sum);
}

/* The arrays are on the GPU already, and the harness waits for the stream. */
static assay_result launch(assay_call *call)
{
    const assay_array c = *assay_call_array(call, "C");
    const unsigned blocks = unsigned((c.rows * c.cols + THREADS - 1) / THREADS);
    if (blocks == 0) {
        return ASSAY_DONE;
    }
    multiply<<<blocks, THREADS, 0, static_cast<cudaStream_t>(call->stream)>>>(
        c, *assay_call_array(call, "A"), *assay_call_array(call, "B"),
        strcmp(assay_case_value(call->of, "op").text, "mul-bt") == 0,
        unsigned(assay_case_value(call->of, "poly").integer));
    const cudaError_t error = cudaGetLastError();
    if (error) {
        snprintf(call->note, sizeof call->note, "%s", cudaGetErrorString(error));
    }
    return error ? ASSAY_FAILED : ASSAY_DONE;
}

static const assay_variant variants[] = {
    {.size = sizeof(assay_variant),
     .name = "shift-add",
     .problem = "gf256-mul",
     .memory = ASSAY_MEMORY_CUDA,
     .run = launch},
    {},
};

const assay_module assay_plugin = {
    .size = sizeof(assay_module),
    .version = ASSAY_PLUGIN_VERSION,
    .name = "shift-add",
    .release = "1.0",
    .variants = variants,
};
