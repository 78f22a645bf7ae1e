#include "formats/headings.h"

#include <ctype.h>
#include <inttypes.h>
#include <stdio.h>

/* The first byte of a letter of most alphabets in UTF-8. Those left out also begin blanks, signs
 * and digits, which a mistyped number may hold. */
static bool starts_letter(char c)
{
    const unsigned char byte = (unsigned char)c;
    return isalpha(byte) || (byte >= 0xC3 && byte <= 0xE1) || (byte >= 0xE4 && byte <= 0xED);
}

bool resembles_value(token cell)
{
    static const char *const values[] = {"nan",  "inf",  "infinity", "na",    "n/a",    "#n/a",
                                         "null", "none", "true",     "false", "missing"};
    if (cell.length > 0 && (*cell.start == '+' || *cell.start == '-')) {
        cell = (token){cell.start + 1, cell.length - 1};
    }
    for (size_t i = 0; i < sizeof values / sizeof *values; i++) {
        if (token_is(cell, values[i])) {
            return true;
        }
    }
    for (size_t i = 0; i < cell.length && !starts_letter(cell.start[i]); i++) {
        if (is_digit(cell.start[i])) {
            return true;
        }
    }
    return false;
}

/* Long enough not to be a mistyped entry, such as "l" or "ff". */
static bool is_word(token cell)
{
    return cell.length >= 3 && starts_letter(*cell.start) && !resembles_value(cell);
}

bool is_heading(const char *line)
{
    cells all = cells_begin(line, cells_separator(line));
    int64_t values = 0;
    int64_t words = 0;
    for (token cell; cells_next(&cell, &all);) {
        values += resembles_value(cell);
        words += is_word(cell);
    }
    return values == 0 ||
           (all.separator == ' ' && starts_letter(*skip_blanks(line)) && words > values);
}

static bool spells(token cell, int64_t number)
{
    char digits[sizeof "-9223372036854775808"];
    sprintf(digits, "%" PRId64, number);
    return token_is(cell, digits);
}

bool counts_from_zero(cells line)
{
    int64_t next = 0;
    for (token cell; cells_next(&cell, &line);) {
        if (!spells(cell, next++)) {
            return false;
        }
    }
    return true;
}

bool has_row_label(const char *heading, cells row, bool ends_empty)
{
    const char *above = heading ? heading : "";
    const cells names = cells_begin(above, cells_separator(above));
    const bool one_name_short = heading && cells_count(names) == cells_count(row) - 1;
    if (heading && names.margin == row.margin + 1 && (one_name_short || ends_empty)) {
        return true;
    }
    token first;
    token second;
    return cells_next(&first, &row) && row.quoted && cells_next(&second, &row) && !row.quoted &&
           (spells(first, 1) || (one_name_short && !resembles_value(first)));
}

bool is_row_label(token cell, int64_t row)
{
    return spells(cell, row) || spells(cell, row + 1) || !resembles_value(cell);
}
