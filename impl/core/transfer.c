#include "core/transfer.h"

#include "core/bytes.h"
#include "core/cpu.h"
#include "core/device.h"

#include <string.h>

enum {
    /* Large enough to hide the cost of starting a copy, and small enough to stay in L3. */
    BUFFER_BYTES = 8 << 20,
    /* The bus is slow to copy shorter rows than this one by one. */
    LONG_ROW_BYTES = 512,
    SECTOR_BYTES = 32,
    /* Less than this is not worth pinning any memory for. */
    MIN_STAGED_BYTES = 1 << 20,
};

matrix transfer_shape(int64_t rows, int64_t width, int64_t row_alignment)
{
    const int64_t bytes = divide_up(width, 8);
    const int64_t stride = round_up(bytes, bytes < LONG_ROW_BYTES ? row_alignment : SECTOR_BYTES);
    return (matrix){.rows = rows, .width = width, .stride = stride};
}

static bool is_contiguous(matrix m)
{
    return m.width == 8 * m.stride;
}

/* Copies the rows' bytes from `first` to `end`, counted as if the rows were laid end to end. */
static void copy_range(matrix to, matrix from, int64_t first, int64_t end)
{
    const int64_t bytes = divide_up(to.width, 8);
    const int last_bits = (int)(to.width % 8);
    for (int64_t row = first / bytes, byte = first % bytes; first < end; row++, byte = 0) {
        const int64_t count = smaller(bytes - byte, end - first);
        const bool partial = last_bits && byte + count == bytes;
        memcpy(matrix_row(to, row) + byte, matrix_row(from, row) + byte, (size_t)(count - partial));
        if (partial) {
            put_bits(matrix_row(to, row) + bytes - 1, last_bits, matrix_row(from, row)[bytes - 1],
                     false);
        }
        first += count;
    }
}

static void copy_on_host(const assay_context *context, matrix to, matrix from)
{
    if (is_contiguous(to) && is_contiguous(from)) {
        to.width *= to.rows;
        to.rows = 1;
    }
    const int64_t bytes = to.rows * divide_up(to.width, 8);
    const int threads = cpu_threads_for(context, (double)bytes / 4);
#pragma omp parallel for num_threads(context_threads(context)) if (threads > 1)
    for (int part = 0; part < threads; part++) {
        copy_range(to, from, bytes * part / threads, bytes * (part + 1) / threads);
    }
}

/* Piece `index` of a copy, which fits one buffer: some whole rows, or a part of one. Past the last
 * piece it is empty. */
static matrix piece_of(matrix m, int64_t device_stride, int64_t index)
{
    const int64_t across = divide_up(m.width, 8 * (int64_t)BUFFER_BYTES);
    const int64_t rows = larger(BUFFER_BYTES / device_stride, 1);
    return matrix_block(m, index / across * rows, index % across * 8 * BUFFER_BYTES, rows,
                        8 * (int64_t)BUFFER_BYTES);
}

/* Lays a piece out in a buffer as it is on the device, so that the bus copies it in one run. */
static matrix in_buffer(const assay_context *context, int64_t turn, matrix on_device)
{
    on_device.data = context->gpu.pinned + turn % TRANSFER_BUFFERS * BUFFER_BYTES;
    return on_device;
}

static matrix as_run(matrix m)
{
    return as_row(m.data, (m.rows - 1) * m.stride + divide_up(m.width, 8));
}

static device_event buffer_event(int64_t turn)
{
    return (device_event)(EVENT_BUFFER + turn % TRANSFER_BUFFERS);
}

static bool needs_no_staging(assay_context *context, matrix host, matrix device)
{
    const bool long_runs =
        host.width >= 8 * LONG_ROW_BYTES || (is_contiguous(host) && is_contiguous(device));
    return device.rows * device.stride < MIN_STAGED_BYTES ||
           (long_runs && device_memory_kind(context, host.data).pinned);
}

void transfer_to_device(assay_context *context, matrix to, matrix from)
{
    if (needs_no_staging(context, from, to)) {
        device_copy(context, to, from);
        return;
    }
    device_pin(context, TRANSFER_BUFFERS * BUFFER_BYTES);
    for (int64_t i = 0; !matrix_is_empty(piece_of(to, to.stride, i)) && !failed(context); i++) {
        const matrix piece = piece_of(to, to.stride, i);
        const matrix buffer = in_buffer(context, i, piece);
        device_wait_for(context, buffer_event(i));
        copy_on_host(context, buffer, piece_of(from, to.stride, i));
        device_copy(context, as_run(piece), as_run(buffer));
        device_record(context, buffer_event(i));
    }
}

/* For rows that end within a byte, which only the host can merge. */
static void merge_small(assay_context *context, matrix to, matrix from)
{
    const workspace_mark mark = workspace_top(context);
    matrix buffer = from;
    buffer.data = workspace_take(context, ON_HOST, from.rows * from.stride);
    device_copy(context, as_run(buffer), as_run(from));
    device_wait(context);
    if (!failed(context)) {
        copy_on_host(context, to, buffer);
    }
    workspace_release(context, mark);
}

void transfer_to_host(assay_context *context, matrix to, matrix from)
{
    if (to.width % 8 == 0 && needs_no_staging(context, to, from)) {
        device_copy(context, to, from);
        return;
    }
    if (from.rows * from.stride < MIN_STAGED_BYTES) {
        merge_small(context, to, from);
        return;
    }
    device_pin(context, TRANSFER_BUFFERS * BUFFER_BYTES);
    int64_t queued = 0;
    for (int64_t i = 0; !matrix_is_empty(piece_of(from, from.stride, i)) && !failed(context); i++) {
        for (; queued < i + TRANSFER_BUFFERS; queued++) {
            const matrix piece = piece_of(from, from.stride, queued);
            if (!matrix_is_empty(piece)) {
                device_copy(context, as_run(in_buffer(context, queued, piece)), as_run(piece));
                device_record(context, buffer_event(queued));
            }
        }
        device_wait_for(context, buffer_event(i));
        if (!failed(context)) {
            copy_on_host(context, piece_of(to, from.stride, i),
                         in_buffer(context, i, piece_of(from, from.stride, i)));
        }
    }
}
