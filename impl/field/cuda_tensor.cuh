/* What the tensor-core kernels share: how sums become entries of C and, for the two packed kernels,
 * their operands and the order of tiles.
 *
 * The low bit of popcount(a & b) is a dot product over GF(2). Both operands run along k, so B is
 * packed transposed. A thread's sums belong to scattered pairs of B's packed rows; packing permutes
 * the columns so that those pairs are consecutive, and parities become words with no shuffle.
 *
 * Over GF(256), A and B arrive as 24 bit planes laid end to end along k (see gf256/planes.cu). A
 * tile of C takes these segments in turn and keeps its eight bit planes in registers.
 */
#pragma once

#include "core/launch.cuh"
#include "field/cuda_bits.cuh"
#include "field/cuda_products.cuh"

enum {
    TILE_ROWS = 128,
    TILE_COLUMNS = 256,
    STEP_BITS = 256, /* of k in one instruction */
    /* A slice of k is a multiple of this many steps, which is whole stages. */
    SLICE_GRANULE = 4,
    /* Tiles go down this many rows before they go across, so that those in flight share operands
     * through L2. */
    GROUP_ROWS = 2048,
};

struct tensor_job {
    matrix c;
    matrix a;          /* rows aligned to 16 bytes */
    matrix b;          /* whole tiles of packed rows, zero from k to the end of the last step */
    int steps;         /* in a segment */
    int slice_steps;   /* of those, for each row of the grid */
    int segment_bytes; /* from the start of one segment to the next */
    int entry_bits;    /* of C */
    /* Before this row and column, C is aligned and whole tiles. */
    int inside_rows;
    unsigned inside_columns;
    bool add;
    bilinear_algorithm bilinear;
};

/* Packs the operands of a product, in the workspace. False if the context has failed. */
bool tensor_prepare(tensor_job *packed, assay_context *context, const field *f, const product *job,
                    const packed_plan &plan);

CONSTANT_INLINE int segments_for(int entry_bits)
{
    return entry_bits == 1 ? 1 : PLANE_PRODUCTS;
}

/* The packed row of a tile's column: thread q of a quad gets columns 64q to 64q + 63. */
SHARED_INLINE int packed_row(int column)
{
    return column % 64 / 2 * 8 + column / 64 * 2 + column % 2;
}

struct tile_grid {
    unsigned down, across;
};

static inline tile_grid tiles_of(const tensor_job &job, int tile_rows)
{
    return {unsigned(divide_up(job.c.rows, tile_rows)), unsigned(job.b.rows / TILE_COLUMNS)};
}

struct tile_origin {
    int row;
    unsigned column;
};

static __device__ __forceinline__ tile_origin locate_tile(tile_grid grid, int tile_rows,
                                                          unsigned index)
{
    const unsigned group = GROUP_ROWS / tile_rows;
    const unsigned first = index / (group * grid.across) * group;
    const unsigned height = min(group, grid.down - first);
    const unsigned within = index - first * grid.across;
    return {int((first + within % height) * tile_rows), within / height * TILE_COLUMNS};
}

/* Moves `bits` down a place and puts the parity of `sum` on top: one instruction. */
static __device__ __forceinline__ uint32_t push_parity(uint32_t bits, uint32_t sum)
{
    return __funnelshift_r(bits, sum, 1);
}

/* A thread's sums come in pairs, alternately from its upper and its lower row. */
CONSTANT_INLINE int sum_index(int row, int byte, int bit)
{
    return 16 * byte + bit / 2 * 4 + 2 * row + bit % 2;
}

static __device__ __forceinline__ uint32_t pack_parities(const uint32_t *sums, int row)
{
    uint32_t bits = 0;
#pragma unroll
    for (int i = 0; i < 32; i++) {
        bits = push_parity(bits, sums[sum_index(row, i / 8, i % 8)]);
    }
    return bits;
}

/* The parities of sum(byte, bit), which is below 2¹⁶, for two or four bytes. This takes a quarter
 * more instructions than push_parity, but they are spread over two pipes. */
template <int BYTES, class Sum>
static __device__ __forceinline__ uint32_t pack_bytes(Sum sum)
{
    uint32_t bits = 0;
#pragma unroll
    for (int bit = 7; bit >= 0; bit--) {
        const uint32_t low_bytes =
            BYTES == 2 ? permute_bytes(sum(0, bit), sum(1, bit), 0x40)
                       : permute_bytes(sum(0, bit) + sum(2 % BYTES, bit) * 0x10000,
                                       sum(1, bit) + sum(3 % BYTES, bit) * 0x10000, 0x6240);
        bits = bit == 7 ? low_bytes : select_bits(0x01010101, low_bytes, 2 * bits);
    }
    return bits;
}

/* sums += a (16 × 256) · b (256 × 8), across a warp. Words x and z of `a` are from the
 * upper row. */
static __device__ __forceinline__ void mma_popcount(uint32_t *sums, uint4 a, uint2 b)
{
    asm volatile("mma.sync.aligned.m16n8k256.row.col.s32.b1.b1.s32.and.popc "
                 "{%0, %1, %2, %3}, {%4, %5, %6, %7}, {%8, %9}, {%0, %1, %2, %3};"
                 : "+r"(sums[0]), "+r"(sums[1]), "+r"(sums[2]), "+r"(sums[3])
                 : "r"(a.x), "r"(a.y), "r"(a.z), "r"(a.w), "r"(b.x), "r"(b.y));
}

/* A thread's share of a tile is four runs of 32 consecutive entries. */
enum { RUNS = 4 };

template <int BITS>
struct tile_share {
    uint32_t planes[RUNS][BITS];
};

template <int BITS>
static __device__ __forceinline__ void add_segment(tile_share<BITS> &share, const tensor_job &job,
                                                   int segment, int run, uint32_t parities)
{
    const unsigned weight = BITS == 1 ? 1 : job.bilinear.weights[segment];
#pragma unroll
    for (int plane = 0; plane < BITS; plane++) {
        share.planes[run][plane] ^= parities & -(weight >> plane & 1);
    }
}

/* Adding is left to L2, so that a thread never waits for the old value. */
template <bool INSIDE, class Word>
static __device__ __forceinline__ void put_result(const tensor_job &job, int64_t row, int64_t byte,
                                                  Word value)
{
    const int64_t left = job.c.width - 8 * byte;
    if (!INSIDE && (row >= job.c.rows || left <= 0)) {
        return;
    }
    uint8_t *bytes = matrix_row(job.c, row) + byte;
    if (!INSIDE && (left < 8 * int(sizeof value) || !is_aligned(bytes, sizeof value))) {
        put_bits(bytes, int(smaller(left, 8 * sizeof value)), value, job.add);
    } else if (job.add) {
        atomicXor(reinterpret_cast<Word *>(bytes), value);
    } else {
        *reinterpret_cast<Word *>(bytes) = value;
    }
}

static __device__ __forceinline__ unsigned long long join_halves(uint32_t low, uint32_t high)
{
    return low | uint64_t(high) << 32;
}

/* Over GF(256) a run is really four words, each 32 entries after the last, so that a quad's stores
 * fill sectors. This is where it begins. */
static __device__ __forceinline__ unsigned column_of_run(unsigned column)
{
    return column / TILE_COLUMNS * TILE_COLUMNS + column / 32 % 2 * (TILE_COLUMNS / 2) +
           column / 64 % 4 * 8;
}

template <bool INSIDE, int ACROSS, int BITS>
static __device__ __forceinline__ void put_runs(tile_share<BITS> &share, const tensor_job &job,
                                                int first_row, unsigned first_column)
{
#pragma unroll
    for (int run = 0; run < RUNS; run++) {
        const int row = first_row + run / ACROSS * 8;
        const unsigned byte = (first_column + run % ACROSS * 32) / (8 / BITS);
        uint32_t(&words)[BITS] = share.planes[run];
        if constexpr (BITS == 8) {
            swap_planes(words);
#pragma unroll
            for (int i = 0; i < 8; i += 2) {
                put_result<INSIDE>(job, row, int64_t(column_of_run(byte)) + 16 * i,
                                   join_halves(words[i], words[i + 1]));
            }
        } else if constexpr (ACROSS == 1) {
            put_result<INSIDE>(job, row, byte, words[0]);
        } else if (run % 2 == 0) {
            put_result<INSIDE>(job, row, byte, join_halves(words[0], share.planes[run + 1][0]));
        }
    }
}

/* The runs lie ACROSS to a row, in rows eight apart. */
template <int ACROSS, int BITS>
static __device__ __forceinline__ void store_share(tile_share<BITS> &share, const tensor_job &job,
                                                   int first_row, unsigned first_column)
{
    if (first_row < job.inside_rows && first_column < job.inside_columns) {
        put_runs<true, ACROSS>(share, job, first_row, first_column);
    } else {
        put_runs<false, ACROSS>(share, job, first_row, first_column);
    }
}
