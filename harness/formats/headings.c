#include "formats/headings.h"

#include "formats/real.h"
#include "support/prefix.h"

#include <ctype.h>
#include <inttypes.h>
#include <stdio.h>
#include <string.h>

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

bool starts_with_word(const char *line)
{
    const char *start = skip_blanks(line);
    return is_word((token){start, strcspn(start, " \t,;")});
}

bool is_title_above(const char *line, const char *row)
{
    const char separator = cells_separator(row);
    return starts_with_word(line) &&
           cells_count(cells_begin(line, separator)) != cells_count(cells_begin(row, separator));
}

void notice_heading(const text_file *file, int64_t first_line, int64_t last_line, const char *text)
{
    const token shown = {skip_blanks(text), strlen(skip_blanks(text))};
    if (first_line == last_line) {
        text_file_notice(file, first_line, "leaving out this line as a title or header: '%.*s'",
                         TOKEN_SHOWN(shown));
    } else {
        text_file_notice(file, first_line,
                         "leaving out lines %" PRId64 " to %" PRId64
                         " as a title or header: '%.*s'",
                         first_line, last_line, TOKEN_SHOWN(shown));
    }
}

static bool spells(token cell, int64_t number)
{
    char digits[sizeof "-9223372036854775808"];
    sprintf(digits, "%" PRId64, number);
    return token_is(cell, digits);
}

int counting_start(cells line)
{
    token cell = {"", 0};
    cells_next(&cell, &line);
    const int start = spells(cell, 1);
    int64_t next = start;
    bool counts = spells(cell, next++);
    while (counts && cells_next(&cell, &line)) {
        counts = spells(cell, next++);
    }
    /* A lone 1 is too likely an entry. */
    return counts && (start == 0 || next > 2) ? start : NOT_COUNTING;
}

bool names_row_labels(const char *heading)
{
    static const char name[] = "Unnamed: 0";
    const char *start = heading + strspn(heading, " \t,;\"");
    return starts_with(start, name) && strchr(" \t,;\"", start[strlen(name)]);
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
    double number = 0;
    return !resembles_value(cell) ||
           (real_parse(&number, cell, ASSAY_TYPE_F64, true, &(failure){0}) &&
            (number == (double)row || number == (double)(row + 1)));
}
