/* Large GF(2) products by the method of the Four Russians, in portable C.
 *
 * A byte of A chooses among the 256 sums of eight rows of B, so a word of A is eight look-ups. The
 * tables are one cache line wide, and a block of C and of A is kept beside them, which all stays in
 * L2 whatever the strides. It takes a thousand rows of A or more to pay for tables so large.
 */
#include "field/cpu.h"

#include <string.h>

enum { LINE_WORDS = 8, BLOCK_ROWS = 2048, BLOCK_WORDS = 8 };

/* The compiler maps this to the vectors of whichever target the kernel is inlined into. */
typedef uint64_t half_line __attribute__((vector_size(32)));

typedef struct {
    half_line half[2];
} line;

typedef struct {
    line tables[8][256];
    line sums[BLOCK_ROWS];
    uint64_t indices[BLOCK_WORDS][BLOCK_ROWS + LINE_WORDS];
} scratch_space;

/* The table for one byte of A's rows; `b` is at most a line wide. */
ALWAYS_INLINE void build_table(line *table, matrix b, int64_t byte)
{
    uint64_t words[LINE_WORDS] = {0};
    memset(table, 0, sizeof *table);
    for (int bit = 0; bit < 8; bit++) {
        for (int w = 0; w < LINE_WORDS; w++) {
            words[w] = load_word(b, 8 * byte + bit, w);
        }
        half_line low;
        half_line high;
        memcpy(&low, words, sizeof low);
        memcpy(&high, words + LINE_WORDS / 2, sizeof high);
        line *upper = table + (1 << bit);
        for (int i = 0; i < 1 << bit; i++) {
            upper[i].half[0] = table[i].half[0] ^ low;
            upper[i].half[1] = table[i].half[1] ^ high;
        }
    }
}

ALWAYS_INLINE void look_up(scratch_space *space, const uint64_t *indices, int64_t rows)
{
    for (int64_t row = 0; row < rows; row++) {
        half_line low = space->sums[row].half[0];
        half_line high = space->sums[row].half[1];
        UNROLL
        for (int byte = 0; byte < 8; byte++) {
            const line *entry = &space->tables[byte][indices[row] >> 8 * byte & 0xFF];
            low ^= entry->half[0];
            high ^= entry->half[1];
        }
        space->sums[row].half[0] = low;
        space->sums[row].half[1] = high;
    }
}

ALWAYS_INLINE void multiply_block(matrix c, matrix a, matrix b, bool add, scratch_space *space)
{
    memset(space->sums, 0, (size_t)c.rows * sizeof(line));
    for (int64_t first = 0; first < matrix_words(a); first += BLOCK_WORDS) {
        const int64_t words = smaller(BLOCK_WORDS, matrix_words(a) - first);
        for (int64_t row = 0; row < a.rows; row++) {
            for (int64_t w = 0; w < words; w++) {
                space->indices[w][row] = load_word(a, row, first + w);
            }
        }
        for (int64_t w = 0; w < words; w++) {
            for (int byte = 0; byte < 8; byte++) {
                build_table(space->tables[byte], b, 8 * (first + w) + byte);
            }
            look_up(space, space->indices[w], a.rows);
        }
    }
    for (int64_t row = 0; row < c.rows; row++) {
        for (int w = 0; w < LINE_WORDS; w++) {
            put_word(c, row, w, space->sums[row].half[w / 4][w % 4], add);
        }
    }
}

ALWAYS_INLINE void multiply(const product *job, void *scratch)
{
    const matrix c = job->c;
    /* Equal blocks, since a short last one would pay for whole tables. */
    const int64_t rows = divide_up(c.rows, divide_up(c.rows, BLOCK_ROWS));
    const int64_t width = 64 * LINE_WORDS;
    for (int64_t row = 0; row < c.rows; row += rows) {
        for (int64_t bit = 0; bit < c.width; bit += width) {
            multiply_block(matrix_block(c, row, bit, rows, width), matrix_rows(job->a, row, rows),
                           matrix_columns(job->b, bit, width), job->add, scratch);
        }
    }
}

static void multiply_portable(const field *f, const product *job, void *scratch)
{
    (void)f;
    multiply(job, scratch);
}

const product_kernel gf2_byte_tables_portable = {
    .run = multiply_portable,
    .scratch_bytes = sizeof(scratch_space),
    .block = {1, 64, 64 * LINE_WORDS},
    .cycles = {.b = 14000, .c = 45, .product = 38},
};

#ifdef __x86_64__
__attribute__((target("avx2"))) static void multiply_avx2(const field *f, const product *job,
                                                          void *scratch)
{
    (void)f;
    multiply(job, scratch);
}

const product_kernel gf2_byte_tables_avx2 = {
    .run = multiply_avx2,
    .scratch_bytes = sizeof(scratch_space),
    .block = {1, 64, 64 * LINE_WORDS},
    .cycles = {.b = 7000, .c = 45, .product = 19},
};
#endif
