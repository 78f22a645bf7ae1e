#include "problems/common/operation.h"

#include "engine/direct.h"
#include "formats/matrix_file.h"
#include "formats/notice.h"
#include "problems/common/library.h"
#include "support/memory.h"
#include "support/memory_limit.h"
#include "support/names.h"

#include <stdlib.h>
#include <sys/random.h>

/* About what it takes to start CUDA. */
static const double GPU_START_SECONDS = 1;

bool run_real_type(assay_type *type, const run_request *asked, failure *why)
{
    const char *name = run_option(asked, "type");
    *type = name && strcasecmp(name, "f32") == 0 ? ASSAY_TYPE_F32 : ASSAY_TYPE_F64;
    return !name || strcasecmp(name, type_name(*type)) == 0 ||
           fail_unknown(why, "type", name, &(name_list){"f64, f32"});
}

bool run_resolve(problem_case *test_case, const run_request *asked, run_operands given,
                 const char *args, failure *why)
{
    /* The seed picks a check's probes and samples, which should not be the same every time. */
    uint32_t seed = 0;
    if (getentropy(&seed, sizeof seed) != 0) {
        return fail_errno(why, "a random seed");
    }
    case_input input = {.held = given.inputs};
    for (int i = 0; i < given.files; i++) {
        input.shapes[i] = dense_matrix_shape(&given.inputs[i]);
    }
    for (int i = 0; asked->files[i]; i++) {
        input.files[i].path = asked->files[i];
    }
    AUTO_FREE char *all = format_text("%s seed=%" PRIu32, args, seed);
    return case_parse(test_case, given.problem, &input, all, why);
}

bool run_choose_row(planned_row *row, const run_request *asked, const problem_case *test_case,
                    failure *why)
{
    const catalog_entry *entry =
        catalog_problem(&asked->command->known, test_case->problem->name, why);
    const assay_variant *variant =
        catalog_variant(entry, asked->variant ? asked->variant : "cpu", why);
    if (variant && !asked->variant) {
        const assay_variant *cuda = catalog_variant(entry, "cuda", why);
        const bool worth_it =
            case_estimate(test_case, variant, default_row(variant).threads) > GPU_START_SECONDS;
        variant = worth_it && cuda && direct_probe(test_case, cuda, why) ? cuda : variant;
    }
    /* A plug-in's problem need not have those two. */
    for (size_t i = 0; !variant && !asked->variant && i < entry->variant_count; i++) {
        variant = direct_probe(test_case, entry->variants[i], why) ? entry->variants[i] : NULL;
    }
    if (variant) {
        *row = default_row(variant);
    }
    return variant;
}

/* Gives the outputs their memory, and the inputs any that the case holds. */
static bool bind_arrays(run_answer *out, assay_array *arrays, const dense_matrix *held,
                        failure *why)
{
    for (int i = 0; i < ASSAY_MAX_ARRAYS; i++) {
        assay_array *array = &arrays[i];
        if (array_is_written(array)) {
            const double bytes = (double)array->rows * (double)array->stride;
            array->data = bytes <= memory_total() ? calloc((size_t)bytes + 1, 1) : NULL;
            if (!array->data) {
                return fail(why, EXIT_MACHINE_LACKS,
                            "the result needs %.3g GiB, more memory than is available",
                            bytes / 0x1p30);
            }
            out->arrays[i] = dense_matrix_of(array);
        } else if (array->use && held) {
            array->data = held[i].data;
            array->stride = held[i].stride;
        }
    }
    return true;
}

bool run_row(run_answer *out, const run_request *asked, const problem_case *test_case,
             planned_row row, failure *why)
{
    *out = (run_answer){0};
    assay_layout bound = test_case->layout;
    bool gives_bits = false;
    for (const assay_array *array = bound.arrays; array < bound.arrays + ASSAY_MAX_ARRAYS;
         array++) {
        gives_bits |= array_is_written(array) && array_type(array) == ASSAY_TYPE_BIT;
    }
    /* The library takes host arrays of any alignment, which spares the copies. Another's kernel
     * gets all that plugin.h promises, and one that is named for a check is tried as verify would
     * try it. */
    const bool borrows = test_case->input.held && row.variant->open == library_open &&
                         !(asked->check && asked->variant);
    const fixture_mode mode = {!asked->check, .borrowed = borrows ? bound.arrays : NULL};
    assay_verdict verdict;
    const bool fine = matrix_file_can_write(asked->output, gives_bits, why) &&
                      bind_arrays(out, bound.arrays, test_case->input.held, why) &&
                      direct_run(test_case, row, mode, bound.arrays, &verdict, why);
    if (fine && asked->check) {
        notice("%s passed the check (%s)", row.variant->name, verdict.check);
    }
    return fine;
}

bool run_case(run_answer *out, const run_request *asked, run_operands given, char *args,
              failure *why)
{
    *out = (run_answer){0};
    problem_case test_case = {.problem = given.problem};
    planned_row row;
    const bool fine = run_resolve(&test_case, asked, given, args, why) &&
                      run_choose_row(&row, asked, &test_case, why) &&
                      run_row(out, asked, &test_case, row, why);
    free(args);
    return fine;
}

void run_answer_free(run_answer *answer)
{
    dense_matrices_free(answer->arrays, ASSAY_MAX_ARRAYS);
}
