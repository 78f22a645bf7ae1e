#include "report/report.h"

#include "problems/problems.h"
#include "report/output.h"
#include "support/memory.h"

#include <stdlib.h>
#include <string.h>

/* The built-in ones come first, in their usual order. */
static words list_problems(const source *sources, size_t count)
{
    words problems = {0};
    for (const assay_problem *const *known = builtin_problems; *known; known++) {
        for (const source *folder = sources; folder < sources + count; folder++) {
            if (record_find(&folder->problems, (*known)->name) < folder->problems.count) {
                record_include(&problems, (*known)->name);
            }
        }
    }
    for (const source *folder = sources; folder < sources + count; folder++) {
        for (size_t i = 0; i < folder->problems.count; i++) {
            record_include(&problems, folder->problems.cells[i]);
        }
    }
    return problems;
}

static bool report_on(const source *sources, size_t count, const char *folder, failure *why)
{
    words problems = list_problems(sources, count);
    dataset *data = allocate(problems.count, sizeof *data);
    slices *slicings = allocate(problems.count, sizeof *slicings);
    grid *layouts = allocate(problems.count, sizeof *layouts);
    bool ok = true;
    for (size_t i = 0; ok && i < problems.count; i++) {
        ok = dataset_gather(&data[i], problems.cells[i], sources, count, why);
        if (ok) {
            slicings[i] = slices_find(&data[i], 0, false);
            layouts[i] = grid_arrange(&slicings[i]);
        }
    }
    ok = ok && output_write(&(corpus){sources, count, layouts, problems.count}, folder, why);
    for (size_t i = 0; i < problems.count; i++) {
        grid_free(&layouts[i]);
        slices_free(&slicings[i]);
        dataset_free(&data[i]);
    }
    free(layouts);
    free(slicings);
    free(data);
    record_free(&problems);
    return ok;
}

bool report_write(char *const *folders, size_t count, failure *why)
{
    if (count == 0 || !*folders[0]) {
        return fail(why, EXIT_BAD_INPUT, "report needs a results folder");
    }
    source *sources = allocate(count, sizeof *sources);
    bool ok = true;
    for (size_t i = 0; ok && i < count; i++) {
        ok = source_read(&sources[i], folders, count, i, why);
    }
    const bool has_slash = folders[0][strlen(folders[0]) - 1] == '/';
    char *figures = format_text("%s%sfigures", folders[0], has_slash ? "" : "/");
    ok = ok && report_on(sources, count, figures, why);
    free(figures);
    for (size_t i = 0; i < count; i++) {
        source_free(&sources[i]);
    }
    free(sources);
    return ok;
}
