/* The lines and words of a matrix file, without its blank lines and comments. */
#pragma once

#include "formats/text_file.h"

#include <stddef.h>

/* Part of a line, not terminated. */
typedef struct {
    const char *start;
    size_t length;
} token;

/* How much of a token a message shows, so that the cause stays in view. */
int token_shown_length(token word);

/* The arguments of "%.*s" for a token in a message. */
#define TOKEN_SHOWN(word) token_shown_length(word), (word).start

typedef struct {
    text_file *file;
    const char *rest; /* of the current line; "" before the first */
} scanner;

static inline bool is_blank(char c)
{
    return c == ' ' || c == '\t';
}

static inline bool is_digit(char c)
{
    return c >= '0' && c <= '9';
}

static inline const char *skip_blanks(const char *text)
{
    while (is_blank(*text)) {
        text++;
    }
    return text;
}

/* The value of a hexadecimal digit; negative for anything else. */
static inline int hex_digit(char c)
{
    const int letter = c | ('a' - 'A');
    return is_digit(c) ? c - '0' : letter >= 'a' && letter <= 'f' ? letter - 'a' + 10 : -1;
}

/* Compares in any letter case. */
bool token_is(token word, const char *name);

/* Ends the line at a # or % that starts it or follows a blank. */
void cut_comment(char *line);

/* Moves to the next line that holds a word. False at the end of the file. */
bool scan_line(scanner *in);

/* Whether the current line holds another word. */
bool scan_has_word(const scanner *in);

/* Whether the file holds another word, moving to its line if need be. */
bool scan_find_word(scanner *in);

/* The next word of the current line; empty if there is none. */
token scan_word(scanner *in);

/* The next word of the current line as a size or an index. `what` names it in a message. */
bool scan_count(int64_t *out, scanner *in, const char *what, failure *why);

/* How many words the current line still holds. */
int64_t scan_count_words(scanner in);

/* A copy of the line at `*text` without its comment, for the caller to free; NULL at the end.
 * `*text` moves to the next line that is not empty. */
char *copy_line(const char **text);

typedef struct {
    int64_t words;
    int64_t first; /* the whole number that the line begins with */
} peeked;

/* The next line that has words; all zeros if there is none, or it is CSV or does not begin with a
 * digit. `*text` moves past the line, which is left as it is for whichever reader is chosen. */
peeked peek_line(const char **text);

/* The file has only `found` of the rows or entries that a line promised, or more than those. */
bool fail_count(const char *what, int64_t found, int64_t promised, int64_t line, failure *why);

/* Fails if the current line holds another word. */
bool scan_line_end(scanner *in, failure *why);
