#include "report/report.h"

#include "report/aligned.h"
#include "report/figures.h"
#include "report/markdown.h"
#include "support/memory.h"
#include "support/paths.h"

#include <stdlib.h>
#include <string.h>

typedef struct {
    dataset data;
    slices slicing;
    grid layout;
} section;

static bool prepare(section *out, const char *problem, const source *sources, size_t count,
                    failure *why)
{
    if (!dataset_gather(&out->data, problem, sources, count, why)) {
        return false;
    }
    out->slicing = slices_find(&out->data);
    out->layout = grid_arrange(&out->slicing);
    return true;
}

static bool write_tables(const section *part, const char *folder, failure *why)
{
    if (part->data.row_count == 0) {
        printf("%s: no rows\n\n", part->data.problem);
        return true;
    }
    summary sheet = summary_make(&part->layout);
    aligned_print(stdout, &sheet);
    char *path = format_text("%s/%s.md", folder, part->data.problem);
    const bool ok = markdown_write(path, &sheet, why);
    free(path);
    summary_free(&sheet);
    return ok;
}

/* All tables come first, because they do not need gnuplot. */
static bool write_all(const section *parts, size_t count, const char *folder, failure *why)
{
    bool ok = make_folder(folder, why);
    for (size_t i = 0; ok && i < count; i++) {
        ok = write_tables(&parts[i], folder, why);
    }
    if (!ok) {
        return false;
    }
    if (fflush(stdout) != 0) {
        return fail_errno(why, "standard output");
    }
    size_t drawn = 0;
    for (size_t i = 0; ok && i < count; i++) {
        ok = figures_draw(&drawn, &parts[i].layout, folder, why);
    }
    fprintf(stderr, "assay: the %s are in %s\n", drawn ? "figures and tables" : "tables", folder);
    return ok;
}

static bool report_on(const source *sources, size_t count, const char *folder, failure *why)
{
    words problems = {0};
    for (size_t i = 0; i < count; i++) {
        for (size_t p = 0; p < sources[i].problems.count; p++) {
            words_include(&problems, sources[i].problems.items[p]);
        }
    }
    section *parts = allocate(problems.count, sizeof *parts);
    bool ok = true;
    for (size_t i = 0; ok && i < problems.count; i++) {
        ok = prepare(&parts[i], problems.items[i], sources, count, why);
    }
    ok = ok && write_all(parts, problems.count, folder, why);
    for (size_t i = 0; i < problems.count; i++) {
        grid_free(&parts[i].layout);
        slices_free(&parts[i].slicing);
        dataset_free(&parts[i].data);
    }
    free(parts);
    words_free(&problems);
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
