#include "problems/field_rref/answer.h"
#include "problems/field_rref/certified.h"
#include "problems/field_rref/closed_forms.h"
#include "problems/field_rref/oracle.h"
#include "problems/field_rref/plant.h"
#include "support/random.h"

#include <stdatomic.h>

typedef struct {
    planting planting;
    void (*closed_form)(ref_matrix m); /* in place of a planting */
    bool over_gf256;                   /* of the closed form */
    bool random_b;
} family_data;

/* clang-format off */
#define FAMILIES \
    FAMILY_WITH("random", "dense, of nearly full rank (full for inverse)", .planting = {.rank = NEARLY_FULL_RANK}), \
    FAMILY_WITH("full-rank", "dense", .planting = {.rank = FULL_RANK, .kind = C_PRODUCT_OF_TRIANGLES}), \
    FAMILY_WITH("corank-one", "one short of full rank, with a random right-hand side", .planting = {.rank = FULL_RANK, .shortfall = 1, .kind = C_PRODUCT_OF_TRIANGLES}, .random_b = true), \
    FAMILY_WITH("half-rank", "dense, with the pivots scattered", .planting = {.rank = HALF_RANK}), \
    FAMILY_WITH("sparse", "three entries a column, like an LDPC code", .planting = {.rank = NEARLY_FULL_RANK, .kind = C_SPARSE}), \
    FAMILY_WITH("last-rows", "each pivot only in the last row left", .planting = {.rank = NEARLY_FULL_RANK, .kind = C_STAIRS}), \
    FAMILY_WITH("zero-columns", "half the columns are zero", .planting = {.rank = HALF_RANK, .zero_free_columns = true}), \
    FAMILY_WITH("repeated-rows", "low rank, each row four times running", .planting = {.rank = EIGHTH_RANK, .kind = C_REPEATED_ROWS}), \
    FAMILY_WITH("no-solution", "half rank, with a random right-hand side", .planting = {.rank = HALF_RANK}, .random_b = true), \
    FAMILY("tall", "random, with twice the rows", "m=n*2", .planting = {.rank = NEARLY_FULL_RANK}), \
    FAMILY("wide", "random, with half the rows", "m=n/2", .planting = {.rank = NEARLY_FULL_RANK}), \
    FAMILY_WITH("reed-muller", "a Reed-Muller code's generator", .closed_form = fill_reed_muller), \
    FAMILY_WITH("lights-out", "the game on a square board", .closed_form = fill_lights_out), \
    FAMILY("bicycle", "a bivariate bicycle code's checks", "m=n/2", .closed_form = fill_bicycle), \
    FAMILY_WITH("projective-plane", "points against lines", .closed_form = fill_projective_plane)

const assay_family gf2_rref_families[] = {FAMILIES, {0}};
const assay_family gf256_rref_families[] = {
    FAMILIES,
    FAMILY_WITH("cauchy", "an erasure code, up to 128 square", .closed_form = fill_cauchy, .over_gf256 = true),
    {0},
};
/* clang-format on */

enum { DRAW_A, DRAW_B };

/* Row i of `to`, which starts as zeros, becomes that of `from` times a factor, random unless `key`
 * is NULL. */
static void scale_rows(ref_matrix to, ref_matrix from, const uint64_t *key)
{
    if (to.field.bits == 1) {
        ref_copy(to, 0, from);
        return;
    }
#pragma omp parallel for if (to.rows * to.cols > REF_PARALLEL_MIN)
    for (int64_t row = 0; row < to.rows; row++) {
        const unsigned factor = key ? field_random_nonzero(to.field, *key, row) : 1;
        for (int64_t col = 0; (col = ref_leading_column(from, row, col)) < to.cols; col++) {
            ref_set(to, row, col, ref_times(to.field, factor, ref_get(from, row, col)));
        }
    }
}

/* What every matrix of a batch is made from. A binary matrix has the same reduced form over
 * GF(256), however its rows are scaled. */
typedef struct {
    ref_matrix matrix;
    planted answer;
} closed_form;

static closed_form closed_form_of(const assay_case *test_case, const family_data *how)
{
    const int64_t m = axis_integer(test_case, "m");
    const int64_t n = axis_integer(test_case, "n");
    const ref_matrix matrix = ref_zeros(how->over_gf256 ? field_of(test_case) : REF_GF2, m, n);
    how->closed_form(matrix);
    const ref_matrix reduced = ref_clone(matrix);
    const planted answer = {ref_zeros(field_of(test_case), m, n), ref_plain_reduce(reduced), true};
    scale_rows(answer.reduced, reduced, NULL);
    ref_free(reduced);
    return (closed_form){matrix, answer};
}

/* Chooses a solution whose free variables are zero, and sets B to suit. */
static bool plant_solution(member to, planted form, uint64_t key)
{
    for (int64_t i = 0, col = 0; i < form.rank; i++) {
        col = ref_leading_column(form.reduced, i, col);
        field_fill_random(ref_rows(to.result, col, 1), random_word(key, i));
    }
    return certified_multiply(to.b, to.a, to.result, key);
}

typedef struct {
    const assay_case *test_case;
    const assay_array *arrays;
    family_data how;
    closed_form shared;  /* if the family has one */
    atomic_bool certain; /* the outputs are filled in, unless they are inverses */
    atomic_bool invertible;
} generator;

/* Neighbours in a batch differ in rank, and so do a case's two inputs, whose seeds differ in the
 * top bit. Otherwise a rank could be remembered rather than found. A batch of inverses has a
 * singular one. */
static planting varied(const generator *all, int64_t index)
{
    planting how = all->how.planting;
    if (how.rank != FULL_RANK) {
        how.shortfall += (index + (int64_t)(all->test_case->seed >> 63)) % 3;
    } else if (rref_op_of(all->test_case) == OP_INVERSE && index == 1) {
        how.shortfall = 1;
    }
    return how;
}

/* False if a product went wrong. */
static bool make_member(int64_t index, void *shared)
{
    generator *all = shared;
    const member to = member_of(all->test_case, all->arrays, index);
    const uint64_t key = random_word(all->test_case->seed, index);
    const uint64_t key_of_a = random_word(key, DRAW_A);
    planted form = all->shared.answer;
    bool right = true;
    if (all->how.closed_form) {
        scale_rows(to.a, all->shared.matrix, &key_of_a);
    } else {
        right = plant(&form, to.a, varied(all, index), key_of_a);
    }
    if (!form.certain) {
        all->certain = false;
    }
    if (to.op == OP_INVERSE) {
        *to.status = form.rank == to.a.rows ? ASSAY_OK : ASSAY_SINGULAR;
        if (*to.status == ASSAY_OK) {
            all->invertible = true;
        }
    } else if (to.op != OP_SOLVE) {
        answer_from_reduced(to, form.reduced, form.rank);
    } else if (all->how.random_b || index == 1) {
        /* So a batch shows that a system without a solution leaves the others alone. */
        field_fill_random(to.b, random_word(key, DRAW_B));
        answer_by(all->how.random_b ? ref_plain_reduce : rref_quickest_reducer(all->test_case), to);
    } else {
        right = right && plant_solution(to, form, random_word(key, DRAW_B));
    }
    if (!all->how.closed_form) {
        ref_free(form.reduced);
    }
    return right;
}

const char *rref_generate(const assay_case *test_case, const assay_array *arrays, void **state)
{
    expected_answer *known = *state = expected_answer_create(arrays);
    generator all = {test_case, known->arrays, *(const family_data *)test_case->family->data,
                     .certain = true};
    planting *how = &all.how.planting;
    if (rref_op_of(test_case) == OP_INVERSE && how->rank == NEARLY_FULL_RANK) {
        how->rank = FULL_RANK;
        how->kind = how->kind == C_RANDOM ? C_PRODUCT_OF_TRIANGLES : how->kind;
    }
    const int64_t count = axis_integer(test_case, "batch");
    if (all.how.closed_form && count > 0) {
        all.shared = closed_form_of(test_case, &all.how);
    }
    const bool right = members_visit(test_case, make_member, &all) == count;
    ref_free(all.shared.matrix);
    ref_free(all.shared.answer.reduced);
    if (!right) {
        return "the library's CPU product failed, or was wrong, while making the input";
    }
    if (all.certain && !rref_suits_flint(test_case)) {
        const bool eliminated =
            all.how.closed_form || (all.how.random_b && rref_op_of(test_case) == OP_SOLVE);
        known->source = eliminated ? "elimination" : "planted";
        known->invertible = all.invertible;
    }
    return NULL;
}
