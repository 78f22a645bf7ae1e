#include "problems/common/field.h"
#include "problems/field_mul/mul.h"
#include "reference/tiles.h"
#include "support/random.h"

typedef struct {
    void (*fill)(ref_matrix m, uint64_t key);
} family_data;

static void fill_sparse(ref_matrix m, uint64_t key)
{
    enum { ROW_WEIGHT = 3 };
    const int64_t rows = m.cols > 0 ? m.rows : 0;
#pragma omp parallel for if (rows > REF_PARALLEL_MIN)
    for (int64_t row = 0; row < rows; row++) {
        for (int64_t i = ROW_WEIGHT * row; i < ROW_WEIGHT * (row + 1); i++) {
            ref_set(m, row, random_below(key, 2 * i, m.cols),
                    field_random_nonzero(m.field, key, 2 * i + 1));
        }
    }
}

static void set_every_bit(ref_tile tile, void *matrix)
{
    const ref_matrix part = ref_window(*(const ref_matrix *)matrix, tile);
    for (int64_t row = 0; row < part.rows; row++) {
        memset(ref_row(part, row), 0xFF, (size_t)ref_row_bytes(part));
    }
}

static void fill_ones(ref_matrix m, uint64_t key)
{
    (void)key;
    ref_visit_tiles(ref_cut_in_order(m), set_every_bit, &m);
}

const assay_family mul_families[] = {
    FAMILY_WITH("random", "uniform entries", field_fill_random),
    FAMILY_WITH("sparse", "three entries a row", fill_sparse),
    FAMILY_WITH("ones", "every bit set, for the largest sums", fill_ones),
    {0},
};

const char *mul_generate(const assay_case *test_case, const assay_array *arrays, void **state)
{
    (void)state;
    const family_data *family = test_case->family->data;
    for (int i = MUL_A; i <= MUL_C; i++) {
        if (arrays[i].use != ASSAY_OUTPUT) {
            family->fill(field_matrix(test_case, &arrays[i]), random_word(test_case->seed, i));
        }
    }
    return NULL;
}
