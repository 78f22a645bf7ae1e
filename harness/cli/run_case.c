/* What the operations share: from matrices to a case, through a variant, to an answer. */
#include "cli/run.h"

#include "engine/direct.h"
#include "engine/fixture.h"
#include "engine/verdict.h"
#include "formats/matrix_file.h"
#include "formats/notice.h"
#include "problems/common/library.h"
#include "support/memory.h"
#include "support/names.h"

#include <omp.h>
#include <stdlib.h>
#include <sys/random.h>

/* About what it takes to start CUDA. */
static const double GPU_START_SECONDS = 1;

bool run_real_bits(int *bits, const run_request *asked, failure *why)
{
    const char *type = asked->options[RUN_TYPE] ? asked->options[RUN_TYPE] : "f64";
    *bits = strcasecmp(type, "f32") == 0 ? 32 : 64;
    return *bits == 32 || strcasecmp(type, "f64") == 0 ||
           fail_unknown(why, "type", type, &(name_list){"f64, f32"});
}

bool run_settle(problem_case *test_case, const run_request *asked, run_operands given,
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
    const catalog_entry *entry = catalog_problem(&asked->known, given.problem, why);
    char *all = format_text("%s seed=%" PRIu32, args, seed);
    const bool fine = case_parse(test_case, entry->problem, &input, all, why);
    free(all);
    return fine;
}

static bool bind_arrays(run_answer *out, assay_array *arrays, const dense_matrix *inputs,
                        failure *why)
{
    for (int i = 0; i < ASSAY_MAX_ARRAYS; i++) {
        assay_array *array = &arrays[i];
        dense_matrix *output = &out->arrays[i];
        if (array->use == ASSAY_INPUT) {
            array->data = inputs[i].data;
            array->stride = inputs[i].stride;
        } else if (array->use == ASSAY_OUTPUT) {
            if (!dense_matrix_create(output, array->rows, array->cols, array->bits, why)) {
                return fail_at(why, "the result");
            }
            array->data = output->data;
            output->stride = array->stride; /* no wider, as there is no padding */
        }
    }
    return true;
}

static const assay_variant *choose_variant(const char *name, const catalog_entry *entry,
                                           const problem_case *test_case, failure *why)
{
    if (name) {
        return catalog_variant(entry, name, why);
    }
    const assay_variant *cpu = catalog_variant(entry, "cpu", why);
    const assay_variant *cuda = catalog_variant(entry, "cuda", why);
    const bool worth_it = case_estimate(test_case, cpu, omp_get_max_threads()) > GPU_START_SECONDS;
    return worth_it && cuda && direct_probe(test_case, cuda, why) ? cuda : cpu;
}

static bool accept(assay_verdict verdict, const assay_variant *variant, failure *why)
{
    if (verdict_status(&verdict) == ROW_SKIP) {
        return fail(why, EXIT_CHECK_FAILED, "the answer cannot be checked: %s", verdict.note);
    }
    if (!verdict_passes(&verdict)) {
        return fail(why, EXIT_CHECK_FAILED, "%s failed the check (%s): %s", variant->name,
                    verdict.check, verdict.note);
    }
    notice("%s passed the check (%s)", variant->name, verdict.check);
    return true;
}

/* The library takes host arrays of any alignment, which spares the copies. Another's kernel gets
 * all that plugin.h promises, and one that is named for a check is tried as verify would try it. */
static bool call(const run_request *asked, const problem_case *test_case,
                 const assay_variant *variant, const assay_array *arrays, failure *why)
{
    const bool check = asked->options[RUN_CHECK];
    if (variant->open != library_open || (check && asked->options[RUN_VARIANT])) {
        assay_verdict verdict = verdict_unchecked();
        return direct_run_guarded(test_case, variant, arrays, check ? &verdict : NULL, why) &&
               (!check || accept(verdict, variant, why));
    }
    return direct_run(test_case, variant, arrays, why) &&
           (!check || accept(direct_check(test_case, variant, arrays), variant, why));
}

bool run_case(run_answer *out, const run_request *asked, run_operands given, char *args,
              failure *why)
{
    *out = (run_answer){0};
    problem_case test_case = {0};
    const bool settled = run_settle(&test_case, asked, given, args, why);
    free(args);
    if (!settled) {
        return false;
    }
    const catalog_entry *entry = catalog_problem(&asked->known, given.problem, why);
    const assay_variant *variant =
        choose_variant(asked->options[RUN_VARIANT], entry, &test_case, why);
    assay_layout bound = test_case.layout;
    return variant && bind_arrays(out, bound.arrays, given.inputs, why) &&
           call(asked, &test_case, variant, bound.arrays, why);
}

void run_answer_free(run_answer *answer)
{
    for (int i = 0; i < ASSAY_MAX_ARRAYS; i++) {
        free(answer->arrays[i].data);
    }
}

bool run_write(const run_request *asked, const dense_matrix *result, failure *why)
{
    return matrix_file_write(asked->options[RUN_OUTPUT], result, why);
}
