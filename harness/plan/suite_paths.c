/* A path may hold any of the characters that end a suite's other words, so it is quoted as in a
 * shell, or is the rest of a spreadsheet's quoted cell. */
#include "plan/suite_line.h"

#include "formats/scanner.h"
#include "support/memory.h"

#include <string.h>

/* Copies up to the closing mark, and returns what follows it; NULL if there is none. */
static char *copy_quoted(char **to, char *from, char mark)
{
    for (; *from; from++) {
        const bool doubled = mark == '"' && from[0] == mark && from[1] == mark;
        if (*from == mark && !doubled) {
            return from + 1;
        }
        from += doubled;
        *(*to)++ = *from;
    }
    return NULL;
}

static bool ends_word(const char *at)
{
    return !*at || strchr(" \t;\"", *at) || (*at == ',' && suite_is_new_word(at + 1));
}

/* Returns where the word ends; NULL if a quotation mark is never closed. `to` may be `from`. */
static char *copy_word(char *to, char *from)
{
    from = *from == '"' ? copy_quoted(&to, from + 1, '"') : from;
    while (from && !ends_word(from)) {
        if (*from == '\'') {
            from = copy_quoted(&to, from + 1, '\'');
        } else if (*from == ',') {
            *to++ = *from++;
            from += strspn(from, " \t");
        } else {
            from += *from == '\\' && from[1];
            *to++ = *from++;
        }
    }
    *to = '\0';
    return from;
}

static char *copy_cell(char *path, char *from)
{
    char *to = path;
    from = copy_quoted(&to, from, '"');
    const bool quoted_again = *path == '\'' || *path == '"';
    return !quoted_again || copy_word(path, path) ? from : NULL;
}

/* Moves a word that starts here into the list, if it names a file, and leaves blanks. */
static bool take_word(settings *to, char *word, bool in_cell, failure *why)
{
    const size_t length = strcspn(word, SUITE_WORD_ENDS);
    AUTO_FREE char *key = format_text("%.*s", (int)length, word);
    char *equals = word + (skip_blanks(word + length) - word);
    bool fine = true;
    if (*equals == '=' && is_input_key(key)) {
        char *value = word + (skip_blanks(equals + 1) - word);
        AUTO_FREE char *path = allocate(strlen(value) + 1, 1);
        const char *end = in_cell ? copy_cell(path, value) : copy_word(path, value);
        fine = end ? settings_put(to, key, path, why)
                   : refuse(why, "a quotation mark after %.100s= is never closed", key);
        memset(word, ' ', end ? (size_t)(end - word) : 0);
    }
    return fine;
}

bool suite_line_take_paths(settings *to, char *line, failure *why)
{
    char before = ' ';
    for (char *at = line; *at && *at != '#' && !(*at == '%' && is_blank(before)); before = *at++) {
        if (before != '=' && strchr(SUITE_WORD_ENDS, before) &&
            !take_word(to, at, before == '"', why)) {
            return false;
        }
    }
    return true;
}
