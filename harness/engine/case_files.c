#include "engine/case_files.h"

#include "support/memory.h"
#include "support/shell.h"

#include <stdlib.h>

bool case_next_file(const problem_case *of, int *array)
{
    *array += *array < 0 ? 1 : array_file_span(problem_files(of->problem)->kind);
    for (; *array < ASSAY_MAX_ARRAYS; ++*array) {
        const assay_use use = of->layout.arrays[*array].use;
        if (use == ASSAY_INPUT || use == ASSAY_INPUT_OUTPUT) {
            return true;
        }
    }
    return false;
}

array_file case_file(const problem_case *of, int array, const char *path)
{
    return (array_file){path, problem_files(of->problem)->kind, of->layout.arrays[array].bits};
}

char *case_file_key(const problem_case *of, int array)
{
    int first = -1;
    case_next_file(of, &first);
    return array == first ? format_text("input")
                          : format_text("input.%s", of->layout.arrays[array].name);
}

char *case_file_words(const problem_case *of, bool for_shell)
{
    char *words = allocate(1, 1);
    for (int i = 0; i < ASSAY_MAX_ARRAYS; i++) {
        const char *path = of->input.files[i].path;
        if (path) {
            char *key = case_file_key(of, i);
            char *quoted = shell_word(path);
            words = extend_text(words, " %s=%s", key, for_shell ? quoted : path);
            free(quoted);
            free(key);
        }
    }
    return words;
}
