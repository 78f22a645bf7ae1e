/* Gathers and transposes on the GPU. */
#include "field/cuda.h"
#include "field/cuda_rows.cuh"
#include "field/cuda_transpose.cuh"

static __global__ void gather_words(const __grid_constant__ gather job, int bits)
{
    await_previous_kernel();
    for_each_column(matrix_words(job.to), [&](int64_t word) {
        const word_source source = gather_source(&job, word);
        for_each_row(gather_row_count(&job), [&](int64_t row) {
            if (gather_word(&job, bits, row, word, source) && job.nonzero) {
                *job.nonzero = 1;
            }
        });
    });
}

static __device__ uint4 &vector_at(matrix m, int64_t row, int64_t index)
{
    return reinterpret_cast<uint4 *>(matrix_row(m, row))[index];
}

/* Copies and sums of aligned matrices are large and frequent enough to deserve 16-byte accesses. */
static __global__ void add_vectors(matrix to, matrix from, matrix plus)
{
    await_previous_kernel();
    for_each_item(to.rows, to.width / 128, [&](int64_t row, int64_t index) {
        const uint4 x = vector_at(from, row, index);
        const uint4 y = plus.data ? vector_at(plus, row, index) : uint4{};
        vector_at(to, row, index) = {x.x ^ y.x, x.y ^ y.y, x.z ^ y.z, x.w ^ y.w};
    });
}

static bool is_whole_vectors(matrix m, matrix like)
{
    return m.rows == like.rows && m.width == like.width && m.width % 128 == 0 &&
           has_aligned_rows(m, 16);
}

void cuda_gather(assay_context *context, const field *f, const gather *job)
{
    const matrix to = job->to;
    const bool mapped =
        job->rows || job->words || job->ones || job->masks || job->to_rows || job->nonzero;
    if (!mapped && is_whole_vectors(to, to) && is_whole_vectors(job->from, to) &&
        (!job->plus.data || is_whole_vectors(job->plus, to))) {
        launch(context, add_vectors, shape_for_rows(to.rows, to.width / 128), to, job->from,
               job->plus);
    } else {
        launch(context, gather_words, shape_for_rows(gather_row_count(job), matrix_words(to)), *job,
               f->bits);
    }
}

static __global__ void transpose_bits(matrix to, mapped_rows from)
{
    await_previous_kernel();
    transpose_square(to, from, [](int column) { return column; });
}

enum { BYTE_SIDE = 64, BYTE_SIDE_WORDS = BYTE_SIDE / 8 };

static __global__ void transpose_byte_squares(matrix to, mapped_rows from)
{
    __shared__ uint64_t square[BYTE_SIDE][BYTE_SIDE_WORDS + 1];
    const unsigned across = divide_up(to.width, 8 * BYTE_SIDE);
    const int64_t square_row = blockIdx.x / across;
    const int64_t square_column = blockIdx.x % across;
    const int row = threadIdx.y;
    const int word = threadIdx.x;
    await_previous_kernel();
    square[row][word] = load_word(from.from, source_row(from, square_column * BYTE_SIDE + row),
                                  square_row * BYTE_SIDE_WORDS + word);
    __syncthreads();
    uint64_t value = 0;
    for (int i = 0; i < 8; i++) {
        value |= uint64_t(row_entry(square[8 * word + i], row, 8)) << 8 * i;
    }
    put_word(to, square_row * BYTE_SIDE + row, square_column * BYTE_SIDE_WORDS + word, value,
             false);
}

void cuda_transpose(assay_context *context, const field *f, matrix to, matrix from,
                    const int32_t *rows)
{
    const mapped_rows source = {from, rows, to.width / f->bits};
    if (f->bits == 1) {
        launch(context, transpose_bits, shape_for_squares(to), to, source);
    } else {
        const int64_t squares = divide_up(to.rows, BYTE_SIDE) * divide_up(source.count, BYTE_SIDE);
        launch(context, transpose_byte_squares, {dim3(squares), dim3(BYTE_SIDE_WORDS, BYTE_SIDE)},
               to, source);
    }
}
