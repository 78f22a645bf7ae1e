#include "problems/common/field_operands.h"

#include "formats/matrix_file.h"
#include "problems/common/field.h"
#include "support/memory.h"
#include "support/names.h"

static bool read_inputs(dense_matrix *inputs, const run_request *asked, failure *why)
{
    static const assay_axis axis = POLY_AXIS;
    const char *field = run_option(asked, "field");
    const char *polynomial = run_option(asked, "poly");
    const bool binary = !field || strcasecmp(field, "gf2") == 0;
    if (!binary && strcasecmp(field, "gf256") != 0) {
        return fail_unknown(why, "field", field, &(name_list){"gf2, gf256"});
    }
    if (polynomial && binary) {
        return refuse(why, "--poly needs --field gf256");
    }
    if (polynomial && !parse_integer(polynomial, &(int64_t){0})) {
        return refuse(why, "--poly %.100s is not a number such as 0x11D", polynomial);
    }
    bool fine = matrix_file_can_write(asked->output, binary, why);
    for (char *const *path = asked->files; fine && *path; path++, inputs++) {
        fine = matrix_file_read(inputs, *path, binary ? ASSAY_TYPE_BIT : ASSAY_TYPE_U8, why) &&
               matrix_file_check_polynomial(*path, inputs->polynomial,
                                            polynomial ? polynomial : axis.preset, "--poly ", why);
    }
    return fine;
}

/* Matrices are paired in order, which is NumPy's pairing only if the batches have one shape. */
static bool check_pairing(const dense_matrix *inputs, char *const *files, failure *why)
{
    const batch_shape *a = &inputs[0].leading;
    const batch_shape *b = &inputs[1].leading;
    const bool are_paired = inputs[0].batch == inputs[1].batch && inputs[0].batch > 1;
    return !are_paired || memcmp(a->sizes, b->sizes, sizeof a->sizes) == 0 ||
           refuse(why, "the batches of %s and %s have different shapes", files[0], files[1]);
}

bool field_run(const run_request *asked, field_work *work, failure *why)
{
    dense_matrix inputs[2] = {0};
    const bool fine = read_inputs(inputs, asked, why) && check_pairing(inputs, asked->files, why) &&
                      work(asked, inputs, why);
    dense_matrices_free(inputs, 2);
    return fine;
}

char *field_args(const run_request *asked, const char *op)
{
    const char *polynomial = run_option(asked, "poly");
    return format_text("op=%s %s%s", op, polynomial ? "poly=" : "", polynomial ? polynomial : "");
}
