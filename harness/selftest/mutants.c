#include "selftest/mutants.h"

#include "engine/direct.h"
#include "formats/dense_matrix.h"
#include "plan/plugin_access.h"
#include "support/memory.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

/* ---- Mutations ---- */

/* One array, with the right answer in it. */
typedef struct {
    dense_matrix answer;
    dense_matrix other;     /* the answer for the case's other input */
    dense_matrix unwritten; /* as it was before the call */
} target;

static bool is_real(const dense_matrix *m)
{
    return type_kind(m->type) == 'f';
}

static void fill_with_zeros(target t)
{
    for (int64_t row = 0; row < dense_matrix_height(&t.answer); row++) {
        for (int64_t col = 0; col < t.answer.cols; col++) {
            dense_matrix_put(&t.answer, row, col, 0);
        }
    }
}

static void take_other(target t)
{
    dense_matrix_copy(&t.answer, &t.other);
}

static double largest_magnitude(const dense_matrix *m)
{
    double largest = 0;
    for (int64_t row = 0; row < dense_matrix_height(m); row++) {
        for (int64_t col = 0; col < m->cols; col++) {
            const double entry = fabs(dense_matrix_get(m, row, col));
            largest = isfinite(entry) ? fmax(largest, entry) : largest;
        }
    }
    return largest;
}

/* A real moves by the array's largest magnitude, which any norm should notice. An integer has its
 * lowest bit flipped. */
static void change_entry(const dense_matrix *m, int64_t row, int64_t col)
{
    if (!is_real(m)) {
        const int64_t bit = col * assay_type_bits(m->type);
        m->data[row * m->stride + bit / 8] ^= (uint8_t)(1 << bit % 8);
        return;
    }
    const double entry = dense_matrix_get(m, row, col);
    const double largest = largest_magnitude(m);
    const double step = copysign(largest > 0 ? largest : 1, entry);
    dense_matrix_put(m, row, col, isfinite(entry) ? entry + step : 1);
}

static void change_first(target t)
{
    change_entry(&t.answer, 0, 0);
}

/* Off the diagonal, and at no round index, where a check that takes samples would look. */
static void change_inner(target t)
{
    const int64_t rows = dense_matrix_height(&t.answer);
    change_entry(&t.answer, (rows * 5 / 8 | 1) % rows, (t.answer.cols * 3 / 8 | 1) % t.answer.cols);
}

static void change_last(target t)
{
    change_entry(&t.answer, dense_matrix_height(&t.answer) - 1, t.answer.cols - 1);
}

static void leave_last_row(target t)
{
    const int64_t last = dense_matrix_height(&t.answer) - 1;
    const dense_matrix to = dense_matrix_part(&t.answer, last, 1);
    const dense_matrix from = dense_matrix_part(&t.unwritten, last, 1);
    dense_matrix_copy(&to, &from);
}

/* To the significant bits of the next smaller type, whatever its range. */
static void round_entries(target t)
{
    const int bits = t.answer.type == ASSAY_TYPE_F64 ? 24 : 11;
    for (int64_t row = 0; row < dense_matrix_height(&t.answer); row++) {
        for (int64_t col = 0; col < t.answer.cols; col++) {
            int exponent = 0;
            const double fraction = frexp(dense_matrix_get(&t.answer, row, col), &exponent);
            dense_matrix_put(&t.answer, row, col,
                             ldexp(rint(ldexp(fraction, bits)), exponent - bits));
        }
    }
}

struct mutation {
    const char *name, *effect;
    void (*apply)(target t);
    int64_t least_entries;
    assay_type only_type;
};

static const mutation MUTATIONS[] = {
    {"zeros", "is all zeros", fill_with_zeros, .least_entries = 1},
    {"other_input", "is that of another input", take_other, .least_entries = 1},
    {"first_entry", "has a wrong first entry", change_first, .least_entries = 1},
    {"inner_entry", "has one wrong entry inside", change_inner, .least_entries = 3},
    {"last_entry", "has a wrong last entry", change_last, .least_entries = 2},
    {"last_row", "has its last row unwritten", leave_last_row, .least_entries = 1},
    {"rounded", "is rounded to single precision", round_entries, 1, ASSAY_TYPE_F64},
    {"rounded", "is rounded to half precision", round_entries, 1, ASSAY_TYPE_F32},
};
enum { MUTATION_COUNT = sizeof MUTATIONS / sizeof *MUTATIONS };
_Static_assert(1 + MUTATION_COUNT * ASSAY_MAX_ARRAYS <= MAX_MUTANTS, "room for every mutant");

/* ---- Right answers ---- */

/* Those of the latest case, which all its mutants share. */
static struct {
    const planned_case *planned;
    bool found;
    failure why;
    assay_array arrays[INPUTS][ASSAY_MAX_ARRAYS];
} right;

static bool solve_both_inputs(const planned_case *planned, planned_row row)
{
    bool fine = true;
    for (int input = 0; fine && input < INPUTS; input++) {
        problem_case test_case = planned->test_case;
        test_case.seed = fixture_seed(test_case.seed, input);
        fine =
            direct_run(&test_case, row, (fixture_mode){0}, right.arrays[input], NULL, &right.why);
    }
    return fine;
}

static void find_right_answers(const planned_case *planned)
{
    for (int input = 0; input < INPUTS; input++) {
        for (int i = 0; i < ASSAY_MAX_ARRAYS; i++) {
            assay_array *array = &right.arrays[input][i];
            free(array->data);
            *array = planned->test_case.layout.arrays[i];
            array->data = array_is_written(array)
                              ? allocate((size_t)array->rows, (size_t)array->stride)
                              : NULL;
        }
    }
    right.planned = planned;
    right.found = false;
    for (size_t i = 0; i < planned->row_count && !right.found; i++) {
        right.found = solve_both_inputs(planned, planned->rows[i]);
    }
}

/* ---- Variants ---- */

static assay_result open_mutant(assay_call *call)
{
    const mutant *self = (const mutant *)call->variant;
    if (right.planned != self->original) {
        find_right_answers(self->original);
    }
    snprintf(call->note, sizeof call->note, "no variant has a right answer: %.200s",
             right.why.message);
    call->state = right.found ? allocate(1, sizeof(int)) : NULL;
    return right.found ? ASSAY_DONE : ASSAY_DECLINED;
}

static void close_mutant(assay_call *call)
{
    free(call->state);
}

/* Returns whether that changed any entry. */
static bool spoil(const mutant *self, const assay_array *output, const assay_array *unwritten)
{
    const dense_matrix answer = dense_matrix_of(output);
    const dense_matrix unspoilt = dense_matrix_of(&right.arrays[0][self->array]);
    self->change->apply((target){answer, dense_matrix_of(&right.arrays[1][self->array]),
                                 dense_matrix_of(unwritten)});
    bool changed = false;
    for (int64_t row = 0; row < dense_matrix_height(&answer) && !changed; row++) {
        for (int64_t col = 0; col < answer.cols; col++) {
            const double found = dense_matrix_get(&answer, row, col);
            const double expected = dense_matrix_get(&unspoilt, row, col);
            changed |= is_real(&answer) || answer.type == ASSAY_TYPE_BIT
                           ? found != expected && !(isnan(found) && isnan(expected))
                           : dense_matrix_integer(&answer, row, col) !=
                                 dense_matrix_integer(&unspoilt, row, col);
        }
    }
    return changed;
}

/* Only the first call's answer is spoilt. */
static assay_result run_mutant(assay_call *call)
{
    const mutant *self = (const mutant *)call->variant;
    const int earlier_calls = (*(int *)call->state)++;
    const assay_array *output = &call->arrays[self->array];
    AUTO_FREE void *kept = allocate((size_t)output->rows, (size_t)output->stride);
    assay_array unwritten = *output;
    unwritten.data = memcpy(kept, output->data, array_bytes(output));
    for (int i = 0; i < ASSAY_MAX_ARRAYS; i++) {
        if (array_is_written(&call->arrays[i])) {
            const dense_matrix to = dense_matrix_of(&call->arrays[i]);
            const dense_matrix from = dense_matrix_of(&right.arrays[earlier_calls % INPUTS][i]);
            dense_matrix_copy(&to, &from);
        }
    }
    snprintf(call->note, sizeof call->note, "that is still the right answer");
    return !self->change || earlier_calls > 0 || spoil(self, output, &unwritten) ? ASSAY_DONE
                                                                                 : ASSAY_DECLINED;
}

static mutant make_mutant(const planned_case *original, const mutation *change, int array)
{
    return (mutant){{sizeof(assay_variant), change ? change->name : "right", .open = open_mutant,
                     .run = run_mutant, .close = close_mutant, .extensions = "*"},
                    original,
                    change,
                    array};
}

size_t mutants_of(mutant *mutants, const planned_case *original)
{
    size_t count = 1;
    for (int i = 0; i < ASSAY_MAX_ARRAYS; i++) {
        const assay_array *array = &original->test_case.layout.arrays[i];
        if (!array_is_written(array)) {
            continue;
        }
        mutants[0] = make_mutant(original, NULL, i);
        for (const mutation *change = MUTATIONS; change < MUTATIONS + MUTATION_COUNT; change++) {
            if (array->rows * array->cols >= change->least_entries &&
                (!change->only_type || change->only_type == array_type(array))) {
                mutants[count++] = make_mutant(original, change, i);
            }
        }
    }
    return count > 1 ? count : 0;
}

char *mutant_describe(const mutant *which)
{
    return which->change
               ? format_text("%s %s", which->original->test_case.layout.arrays[which->array].name,
                             which->change->effect)
               : format_text("is the right answer");
}
