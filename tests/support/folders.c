#include "support/folders.h"

#include "results/stored.h"
#include "support/memory.h"

#include <stdlib.h>

/* Without the folder reader, lest it hide what a writer got wrong. A row is cut after its count of
 * samples, and a sample after its number. */
static void list_lines(const char *folder, const char *list)
{
    char *command = format_text(
        "awk -F, 'FNR == 1 { for (i = 1; i <= NF; i++) if ($i ~ /^samples?$/) last = i }"
        " { for (i = 1; i <= last; i++) printf \"%%s,\", $i; print \"\" }' '%s'/*.csv | sort >%s",
        folder, list);
    run_shell(command);
    free(command);
}

void assert_same_rows(const char *expected, const char *found)
{
    stored_folder folder;
    failure why;
    if (!stored_read(&folder, found, true, &why)) {
        fail_msg("%s", why.message);
    }
    assert_false(folder.unfinished);
    stored_free(&folder);
    list_lines(expected, "expected.lines");
    list_lines(found, "found.lines");
    run_shell("test -s found.lines && diff expected.lines found.lines");
}

size_t count_runs(const char *folder)
{
    json_t *runs = runs_read(folder, &(failure){0});
    const size_t count = json_array_size(runs);
    json_decref(runs);
    return count;
}
