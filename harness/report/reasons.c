#include "report/reasons.h"

#include "support/memory.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
    size_t first_row;
    size_t row_count;
    words variants;
} reason;

/* The status and the note without its numbers, decimal or hexadecimal. */
static char *gist(const dataset_row *row)
{
    char *text = format_text("%s %s", dataset_text(row, "status"), dataset_text(row, "note"));
    char *kept = text;
    for (const char *c = text; *c;) {
        if (isdigit((unsigned char)*c)) {
            c += strspn(c, "0123456789.+-xabcdefABCDEF");
        } else {
            *kept++ = *c++;
        }
    }
    *kept = '\0';
    return text;
}

/* Uses up the group's variants. */
static char *describe(const dataset *data, reason *group)
{
    const dataset_row *row = &data->rows[group->first_row];
    const char *note = dataset_text(row, "note");
    char *variants = words_into_line(&group->variants, ", ");
    char *text = format_text("%s: %s (%zu %s at %s=%s)%s%s", dataset_text(row, "status"), variants,
                             group->row_count, group->row_count == 1 ? "row," : "rows, first",
                             data->keys.cells[0], row->keys[0], *note ? ": " : "", note);
    free(variants);
    return text;
}

static void add_reasons(words *lines, const dataset *data, bool skips)
{
    words gists = {0};
    reason *groups = allocate(data->row_count, sizeof *groups);
    for (size_t i = 0; i < data->row_count; i++) {
        const dataset_row *row = &data->rows[i];
        const char *status = dataset_text(row, "status");
        if (!strcmp(status, "pass") || (strcmp(status, "skip") == 0) != skips) {
            continue;
        }
        char *text = gist(row);
        reason *group = &groups[words_place(&gists, text)];
        free(text);
        if (group->row_count++ == 0) {
            group->first_row = i;
        }
        record_include(&group->variants, row->variant);
    }
    for (size_t i = 0; i < gists.count; i++) {
        words_take(lines, describe(data, &groups[i]));
    }
    free(groups);
    record_free(&gists);
}

words reasons_list(const dataset *data)
{
    words lines = {0};
    add_reasons(&lines, data, false);
    add_reasons(&lines, data, true);
    return lines;
}
