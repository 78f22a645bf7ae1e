/* Kernels that visit every item of every row, with neighbouring threads along a row. */
#pragma once

#include "core/launch.cuh"

enum { ROW_THREADS = 256, ROWS_A_THREAD = 4 };

static inline launch_shape shape_for_rows(int64_t rows, int64_t items)
{
    constexpr int64_t MAX_GRID_Y = 65535;
    unsigned across = 1;
    while (across < ROW_THREADS && across < items) {
        across *= 2;
    }
    const unsigned down = ROW_THREADS / across;
    const int64_t columns = smaller(divide_up(items, across), MAX_GRID_Y);
    /* A small job is over soonest with one item a thread. */
    const int64_t share = rows * items < 1 << 20 ? 1 : ROWS_A_THREAD;
    return {dim3(divide_up(rows, down * share), columns), dim3(across, down)};
}

template <class Visit>
static __device__ __forceinline__ void for_each_column(int64_t items, Visit visit)
{
    for (int64_t item = blockIdx.y * blockDim.x + threadIdx.x; item < items;
         item += gridDim.y * blockDim.x) {
        visit(item);
    }
}

template <class Visit>
static __device__ __forceinline__ void for_each_row(int64_t rows, Visit visit)
{
#pragma unroll 1
    for (int64_t row = blockIdx.x * blockDim.y + threadIdx.y; row < rows;
         row += gridDim.x * blockDim.y) {
        visit(row);
    }
}

template <class Visit>
static __device__ __forceinline__ void for_each_item(int64_t rows, int64_t items, Visit visit)
{
    for_each_column(
        items, [&](int64_t item) { for_each_row(rows, [&](int64_t row) { visit(row, item); }); });
}
