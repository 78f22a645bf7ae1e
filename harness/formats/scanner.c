#include "formats/scanner.h"

#include "support/memory.h"
#include "support/prefix.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

int token_shown_length(token word)
{
    enum { MOST_BYTES = 40, CONTINUATION_MASK = 0xC0, CONTINUATION = 0x80 };
    if (word.length <= MOST_BYTES) {
        return (int)word.length;
    }
    int length = MOST_BYTES;
    while (length > 0 && (word.start[length] & CONTINUATION_MASK) == CONTINUATION) {
        length--; /* within a character of UTF-8 */
    }
    return length;
}

bool token_is(token word, const char *name)
{
    return word.length == strlen(name) && strncasecmp(word.start, name, word.length) == 0;
}

/* A spreadsheet writes these in place of a value, and a row that holds one must not vanish. */
static bool is_spreadsheet_error(const char *text)
{
    static const char *const errors[] = {"#N/A",  "#DIV/0!", "#NAME?", "#NULL!",
                                         "#NUM!", "#REF!",   "#VALUE!"};
    for (size_t i = 0; i < sizeof errors / sizeof *errors; i++) {
        if (starts_with(text, errors[i])) {
            return true;
        }
    }
    return false;
}

void cut_comment(char *line)
{
    for (char *mark = strpbrk(line, "#%"); mark; mark = strpbrk(mark + 1, "#%")) {
        if ((mark == line || is_blank(mark[-1])) && !is_spreadsheet_error(mark)) {
            *mark = '\0';
            return;
        }
    }
}

bool scan_line(scanner *in)
{
    for (char *line; (line = text_file_next(in->file));) {
        cut_comment(line);
        in->rest = line;
        if (scan_has_word(in)) {
            return true;
        }
    }
    in->rest = "";
    return false;
}

bool scan_has_word(const scanner *in)
{
    return *skip_blanks(in->rest) != '\0';
}

bool scan_find_word(scanner *in)
{
    return scan_has_word(in) || scan_line(in);
}

token scan_word(scanner *in)
{
    const char *start = skip_blanks(in->rest);
    const char *end = start;
    while (*end && !is_blank(*end)) {
        end++;
    }
    in->rest = end;
    return (token){start, (size_t)(end - start)};
}

bool scan_count(int64_t *out, scanner *in, const char *what, failure *why)
{
    const token word = scan_word(in);
    *out = 0;
    if (word.length == 0) {
        return refuse(why, "the %s is missing", what);
    }
    for (size_t i = 0; i < word.length; i++) {
        if (!is_digit(word.start[i])) {
            return refuse(why, "expected the %s in plain digits, found '%.*s'", what,
                          TOKEN_SHOWN(word));
        }
        if (__builtin_mul_overflow(*out, 10, out) ||
            __builtin_add_overflow(*out, word.start[i] - '0', out)) {
            return refuse(why, "the %s %.*s is too large", what, TOKEN_SHOWN(word));
        }
    }
    return true;
}

int64_t scan_count_words(scanner in)
{
    int64_t count = 0;
    while (scan_word(&in).length) {
        count++;
    }
    return count;
}

char *copy_line(const char **text)
{
    if (!**text) {
        return NULL;
    }
    const size_t length = strcspn(*text, "\r\n");
    char *line = memcpy(allocate(length + 1, 1), *text, length);
    *text += length + strspn(*text + length, "\r\n");
    cut_comment(line);
    return line;
}

peeked peek_line(const char **text)
{
    for (char *line; (line = copy_line(text));) {
        const peeked found = {scan_count_words((scanner){.rest = line}), strtoll(line, NULL, 10)};
        const bool is_row = is_digit(*skip_blanks(line)) && !strpbrk(line, ",;");
        free(line);
        if (found.words > 0) {
            return is_row ? found : (peeked){0};
        }
    }
    return (peeked){0};
}

bool fail_count(const char *what, int64_t found, int64_t promised, int64_t line, failure *why)
{
    return found < promised ? refuse(why,
                                     "the file ends after %" PRId64 " of the %" PRId64
                                     " %s given on line %" PRId64,
                                     found, promised, what, line)
                            : refuse(why, "more %s than the %" PRId64 " given on line %" PRId64,
                                     what, promised, line);
}

bool scan_line_end(scanner *in, failure *why)
{
    const token word = scan_word(in);
    return word.length == 0 ||
           refuse(why, "unexpected '%.*s' at the end of the line", TOKEN_SHOWN(word));
}
