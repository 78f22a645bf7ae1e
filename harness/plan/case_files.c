#include "plan/case_files.h"

#include "support/memory.h"
#include "support/shell.h"

#include <stdlib.h>

bool case_next_file(const problem_case *test_case, int *array)
{
    *array += *array < 0 ? 1 : array_file_span(problem_files(test_case->problem)->kind);
    for (; *array < ASSAY_MAX_ARRAYS; ++*array) {
        const assay_use use = test_case->layout.arrays[*array].use;
        if (use == ASSAY_INPUT || use == ASSAY_INPUT_OUTPUT) {
            return true;
        }
    }
    return false;
}

array_file case_file(const problem_case *test_case, int array, const char *path)
{
    return (array_file){path, problem_files(test_case->problem)->kind,
                        test_case->layout.arrays[array].bits};
}

char *case_file_key(const problem_case *test_case, int array)
{
    int first = -1;
    case_next_file(test_case, &first);
    return array == first ? format_text("input")
                          : format_text("input.%s", test_case->layout.arrays[array].name);
}

char *case_file_args(const problem_case *test_case, bool for_shell)
{
    char *args = allocate(1, 1);
    for (int i = 0; i < ASSAY_MAX_ARRAYS; i++) {
        const char *path = test_case->input.files[i].path;
        if (path) {
            char *key = case_file_key(test_case, i);
            char *quoted = shell_word(path);
            args = extend_text(args, " %s=%s", key, for_shell ? quoted : path);
            free(quoted);
            free(key);
        }
    }
    return args;
}
