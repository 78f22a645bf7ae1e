#include "cli/save.h"

#include "engine/fixture.h"
#include "formats/output_file.h"
#include "support/memory.h"
#include "support/paths.h"

#include <stdlib.h>

problem_case failed_case(failed_row failed)
{
    problem_case test_case = failed.planned->test_case;
    test_case.seed = failed.calls > 0 ? failed.seed : test_case.seed;
    return test_case;
}

char *repeat_command(const invocation *asked, failed_row failed, const char *args)
{
    char *line = with_row_args(format_text("assay verify %s", args), failed.row);
    line = with_common_options(line, asked);
    if (option_value(asked, "sanitize")) {
        line = extend_text(line, " --sanitize");
    }
    if (failed.calls_to_repeat > 0) {
        line = extend_text(line, " --samples %d", failed.calls_to_repeat);
    }
    const double timeout = failed.planned->limits.timeout;
    return timeout > 0 ? extend_text(line, " --timeout %g", timeout) : line;
}

/* If not, the family and the seed make the input again. An empty file holds no strings. */
static bool replays_from_files(const problem_case *test_case)
{
    int first = -1;
    return problem_checks_any_data(test_case->problem) && case_next_file(test_case, &first) &&
           (problem_files(test_case->problem)->kind != ASSAY_FILE_STRINGS ||
            test_case->layout.arrays[first].rows > 0);
}

/* `saved` gets the paths, for the caller to free, and the shapes. */
static bool write_arrays(case_input *saved, const problem_case *test_case, assay_array *arrays,
                         const char *folder, failure *why)
{
    const assay_files *files = problem_files(test_case->problem);
    const int64_t batch = files->batch ? files->batch(arrays) : 1;
    for (int i = -1; case_next_file(test_case, &i);) {
        const char *name = array_file_span(files->kind) > 1 ? "T" : arrays[i].name;
        char *path = format_text("%s/%s%s", folder, name, array_file_extension(files->kind));
        if (!arrays[i].dimensions && batch != 1) {
            arrays[i].dimensions = 3;
            arrays[i].shape[0] = batch;
        }
        const dense_matrix matrix = dense_matrix_of(&arrays[i]);
        saved->files[i].path = path;
        saved->shapes[i] = dense_matrix_shape(&matrix);
        if (!array_file_write(case_file(test_case, i, path), &arrays[i], why)) {
            return false;
        }
    }
    return true;
}

static bool write_input(case_input *saved, failed_row failed, const char *folder, failure *why)
{
    fixture f;
    const problem_case test_case = failed_case(failed);
    bool fine = fixture_open(&f, &test_case, why);
    if (fine) {
        assay_array arrays[ASSAY_MAX_ARRAYS];
        arena_arrays(arrays, &f.map, f.inputs[failed.input].pristine[ASSAY_MEMORY_HOST]);
        fine = write_arrays(saved, f.test_case, arrays, folder, why);
    }
    fixture_close(&f);
    return fine;
}

/* A command a line, for the caller to free. */
static char *replay_commands(const invocation *asked, failed_row failed, const problem_case *saved)
{
    AUTO_FREE char *args = case_args(saved);
    char *run = with_row_args(format_text("assay run %s", args), failed.row);
    run = with_common_options(extend_text(run, " --check"), asked);
    AUTO_FREE char *verify = repeat_command(asked, failed, args);
    return extend_text(run, "\n%s\n", verify);
}

static bool write_commands(const char *folder, char *commands, failure *why)
{
    AUTO_FREE char *path = format_text("%s/replay.sh", folder);
    output_file file;
    const bool fine = output_file_open(&file, path, why) &&
                      output_file_close(&file, fputs(commands, file.stream) >= 0, why);
    if (fine) {
        printf("  saved in %s; to replay it:\n", folder);
        for (char *rest = commands; rest && *rest;) {
            printf("  %s\n", strsep(&rest, "\n"));
        }
    }
    free(commands);
    return fine;
}

bool save_failure(const invocation *asked, failed_row failed, failure *why)
{
    if (failed.calls == 0) {
        puts("  not saved, as it failed before it saw an input");
        return true;
    }
    AUTO_FREE char *folder =
        new_numbered_folder(option_value(asked, "save"), failed.planned->test_case.problem->name,
                            failed.row->variant->name, why);
    case_input input = {0};
    const problem_case original = failed_case(failed);
    problem_case saved = original;
    const bool fine = folder && write_input(&input, failed, folder, why) &&
                      (!replays_from_files(&saved) || case_refit(&saved, &original, &input, why)) &&
                      write_commands(folder, replay_commands(asked, failed, &saved), why);
    for (int i = 0; i < ASSAY_MAX_ARRAYS; i++) {
        free((char *)input.files[i].path);
    }
    return fine;
}
