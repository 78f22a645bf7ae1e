/* Watches a table's numbers for a point or comma that may group thousands, as in 1,000.
 *
 * The expected decimal mark is the point, or between semicolons the comma. The other one is taken
 * for a decimal mark only if some number, such as 2,5 or 0,125, shows that it groups nothing.
 */
#pragma once

#include "formats/scanner.h"

typedef struct {
    char mark; /* the one in use; 0 before any */
    bool is_decimal;
    token first; /* the first number with the mark */
    int64_t first_line;
} decimal_marks;

/* Fails on a file's second kind of mark. */
bool decimal_marks_add(decimal_marks *seen, token number, int64_t line, failure *why);

/* After the last number. A failure moves the file to the line at fault. */
bool decimal_marks_check(const decimal_marks *seen, char separator, text_file *file, failure *why);
