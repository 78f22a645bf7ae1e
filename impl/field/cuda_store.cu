#include "field/cuda_store.cuh"

#include "field/cuda.h"

enum { THREADS = 256, RUN_BYTES = 1024 };

product begin_shared_sums(assay_context *context, const field *f, product given)
{
    product taken = given;
    taken.add = true;
    if (given.c.width % 64 || !has_aligned_rows(given.c, 8)) {
        const int64_t stride = 8 * matrix_words(given.c);
        void *data = workspace_take(context, ON_DEVICE, given.c.rows * stride);
        taken.c = {static_cast<uint8_t *>(data), given.c.rows, 8 * stride, stride};
    }
    if (taken.c.data != given.c.data || !given.add) {
        const gather clear = {.to = taken.c};
        cuda_gather(context, f, &clear);
    }
    return taken;
}

/* A warp takes one run of a row of bytes. */
template <bool ADD>
static __global__ void store_runs(matrix to, matrix from, int64_t runs_a_row)
{
    const int64_t run = int64_t(blockIdx.x) * (THREADS / WARP) + threadIdx.x / WARP;
    const int64_t row = run / runs_a_row;
    const int64_t byte = run % runs_a_row * RUN_BYTES;
    await_previous_kernel();
    if (row < to.rows) {
        store_bytes<ADD>({.to = matrix_row(to, row) + byte,
                          .from = matrix_row(from, row) + byte,
                          .count = 1,
                          .lane = threadIdx.x % WARP,
                          .lanes = WARP},
                         smaller(to.width / 8 - byte, RUN_BYTES));
    }
}

void deliver_sums(assay_context *context, const field *f, const product &given, matrix sums)
{
    /* Shorter rows than this would leave most of a warp idle. */
    constexpr int MIN_ROW_BYTES = 64;
    const matrix c = given.c;
    if (sums.data == c.data) {
        return;
    }
    if (f->bits == 1 || c.width < 8 * MIN_ROW_BYTES) {
        const gather copy = {.to = c, .from = sums, .plus = given.add ? c : matrix{}};
        cuda_gather(context, f, &copy);
        return;
    }
    const int64_t runs_a_row = divide_up(c.width, 8 * RUN_BYTES);
    launch(context, given.add ? store_runs<true> : store_runs<false>,
           {dim3(divide_up(c.rows * runs_a_row, THREADS / WARP)), dim3(THREADS)}, c, sums,
           runs_a_row);
}
