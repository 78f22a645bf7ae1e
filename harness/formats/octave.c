#include "formats/octave.h"

#include "support/prefix.h"

#include <string.h>

/* NULL if the numbers are the rows of one matrix. */
static const char *obstacle(const char *text)
{
    static const char name[] = "\n# name: ";
    static const char *const others[][2] = {
        {"\n# type: sparse ", "a sparse matrix"},
        {"diagonal matrix", "a diagonal matrix"},
        {"\n# type: permutation ", "a permutation matrix"},
        {"\n# base, limit, increment", "a range"},
        {"\n# ndims: ", "an array that is listed by columns"},
    };
    const char *variable = strstr(text, name);
    if (!variable) {
        return NULL;
    }
    if (strstr(variable + 1, name)) {
        return "several variables";
    }
    for (size_t i = 0; i < sizeof others / sizeof *others; i++) {
        if (strstr(variable, others[i][0])) {
            return others[i][1];
        }
    }
    return NULL;
}

bool octave_check_table(text_file *file, failure *why)
{
    static const char banner[] = "# Created by Octave";
    const char *held = starts_with(file->unread, banner) ? obstacle(file->unread) : NULL;
    if (held) {
        file->line_number = NO_LINE;
    }
    return !held || refuse(why,
                           "this file of Octave's holds %s, not the rows of one matrix; write it "
                           "with csvwrite(FILE, full(A))",
                           held);
}
