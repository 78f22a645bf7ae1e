#include "engine/input_source.h"

bool input_source_read(dense_matrix *read, const problem_case *test_case, failure *why)
{
    for (int i = 0; !test_case->input.held && i < ASSAY_MAX_ARRAYS; i++) {
        const char *path = test_case->input.files[i].path;
        if (path && !array_file_read(&read[i], case_file(test_case, i, path),
                                     test_case->layout.arrays[i].cols, why)) {
            return false;
        }
    }
    return true;
}

static bool copy_in(const assay_array *array, dense_matrix from, failure *why)
{
    const dense_matrix to = dense_matrix_of(array);
    from = to.is_list ? dense_matrix_as_list(from) : from;
    if (dense_matrix_height(&to) != dense_matrix_height(&from) || to.cols != from.cols ||
        to.type != from.type) {
        return refuse(why, "the file's content does not have the shape of %s", array->name);
    }
    dense_matrix_copy(&to, &from);
    return true;
}

bool input_source_fill(const problem_case *test_case, const dense_matrix *read,
                       const assay_case *view, bool second, const assay_array *arrays, void **state,
                       failure *why)
{
    if (test_case->family) {
        const char *trouble = test_case->problem->generate(view, arrays, state);
        return !trouble || fail(why, EXIT_CHECK_FAILED, "%s", trouble);
    }
    const assay_files *files = problem_files(test_case->problem);
    const dense_matrix *matrices = test_case->input.held ? test_case->input.held : read;
    for (int i = 0; i < ASSAY_MAX_ARRAYS; i++) {
        for (int j = i; test_case->input.shapes[i].given && j < i + array_file_span(files->kind);
             j++) {
            if (!copy_in(&arrays[j], matrices[j], why)) {
                return false;
            }
        }
    }
    if (files->complete) {
        files->complete(view, test_case->input.shapes, arrays);
    }
    if (second && files->alter) {
        files->alter(view, arrays);
    }
    return true;
}
