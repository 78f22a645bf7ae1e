#include "formats/decimal_marks.h"

enum { GROUP_DIGITS = 3 };

/* `mark` is the place of the only one in a valid number. */
static bool may_group_thousands(token number, size_t mark)
{
    const size_t first = !is_digit(*number.start); /* past a sign */
    bool all_digits = true;
    for (size_t i = first; i < number.length; i++) {
        all_digits &= i == mark || is_digit(number.start[i]);
    }
    return all_digits && mark > first && mark - first <= GROUP_DIGITS &&
           number.start[first] != '0' && number.length == mark + 1 + GROUP_DIGITS;
}

bool decimal_marks_add(decimal_marks *seen, token number, int64_t line, failure *why)
{
    size_t at = 0;
    while (at < number.length && number.start[at] != '.' && number.start[at] != ',') {
        at++;
    }
    if (at == number.length) {
        return true;
    }
    if (!seen->mark) {
        *seen = (decimal_marks){.mark = number.start[at], .first = number, .first_line = line};
    }
    seen->is_decimal = seen->is_decimal || !may_group_thousands(number, at);
    return number.start[at] == seen->mark ||
           refuse(why,
                  "%.*s is ambiguous, as the numbers have both points and commas; use one decimal "
                  "mark and no thousands separators",
                  TOKEN_SHOWN(number));
}

bool decimal_marks_check(const decimal_marks *seen, char separator, text_file *file, failure *why)
{
    if (!seen->mark || seen->is_decimal || seen->mark == (separator == ';' ? ',' : '.')) {
        return true;
    }
    file->line_number = seen->first_line;
    return refuse(why,
                  "%.*s is ambiguous, as its %s may group thousands; if so remove it, and if it is "
                  "the decimal mark write %.*s0",
                  TOKEN_SHOWN(seen->first), seen->mark == ',' ? "comma" : "point",
                  TOKEN_SHOWN(seen->first));
}
