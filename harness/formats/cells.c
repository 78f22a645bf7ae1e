#include "formats/cells.h"

#include <string.h>

bool cells_trim(char *line)
{
    size_t length = strlen(line);
    while (length > 0) {
        if (strchr(" \t,;", line[length - 1])) {
            length--;
        } else if (length >= 2 && memcmp(line + length - 2, "\"\"", 2) == 0 &&
                   (length == 2 || strchr(" \t,;", line[length - 3]))) {
            length -= 2;
        } else {
            break;
        }
    }
    const bool had_empty_cells = strpbrk(line + length, "\t,;") != NULL;
    line[length] = '\0';
    return had_empty_cells;
}

/* Whether the line is like "1,5 -2,25", as printf writes numbers where the comma is decimal. */
static bool has_commas_within_words(const char *line)
{
    for (const char *comma = strchr(line, ','); comma; comma = strchr(comma + 1, ',')) {
        if (comma == line || !is_digit(comma[-1]) || !is_digit(comma[1])) {
            return false;
        }
    }
    return strchr(skip_blanks(line), ' ');
}

/* Semicolons and tabs outrank commas, which may be decimal commas between them. */
char cells_separator(const char *line)
{
    bool quoted = false;
    bool has_comma = false;
    bool has_tab = line[0] == '\t' && !strpbrk(skip_blanks(line), " ,");
    for (const char *at = skip_blanks(line); *at; at++) {
        quoted ^= *at == '"';
        if (quoted) {
            continue;
        }
        if (*at == ';') {
            return ';';
        }
        has_tab |= *at == '\t';
        if (*at == ',') {
            has_comma = true;
            at = skip_blanks(at + 1) - 1; /* a tab here only pads the cell */
        }
    }
    return (char)(has_tab ? '\t' : has_comma && !has_commas_within_words(line) ? ',' : ' ');
}

static const char *skip_padding(const char *at, char separator)
{
    while (*at == ' ' || (*at == '\t' && separator != '\t')) {
        at++;
    }
    return at;
}

/* Just past the closing quote of a cell that opens with one; otherwise the cell's start. */
static const char *skip_quoted(const char *start)
{
    const char *at = start;
    while (*at == '"') {
        const char *closing = strchr(at + 1, '"');
        if (!closing) {
            return start;
        }
        at = closing + 1;
    }
    return at;
}

static token without_blanks(const char *start, const char *end)
{
    while (start < end && is_blank(*start)) {
        start++;
    }
    while (start < end && is_blank(end[-1])) {
        end--;
    }
    return (token){start, (size_t)(end - start)};
}

static int64_t blank_line_endings(char *start, const char *end)
{
    int64_t count = 0;
    for (char *at = start; at < end; at++) {
        if (*at == '\r' || *at == '\n') {
            count += *at == '\n' || at[1] != '\n';
            *at = ' ';
        }
    }
    return count;
}

int64_t cells_join_lines(char *text)
{
    static const char marks[] = "\"#%\r\n";
    int64_t count = 0;
    for (char *at = strpbrk(text, marks); at && *at != '\r' && *at != '\n';
         at = strpbrk(at + 1, marks)) {
        if (*at != '"' && (at == text || is_blank(at[-1]))) {
            break; /* a comment */
        }
        if (*at == '"' && (at == text || strchr(" \t,;", at[-1]))) {
            const char *end = skip_quoted(at);
            if (end == at || !strchr(" \t,;\r\n", *end)) {
                break; /* a stray quotation mark */
            }
            count += blank_line_endings(at, end);
            at += end - at - 1;
        }
    }
    return count;
}

bool cells_next(token *out, cells *line)
{
    if (!line->rest) {
        return false;
    }
    const char separator = line->separator;
    const bool blanks_separate = is_blank(separator);
    const char *start = skip_padding(line->rest, separator);
    const char *past_quote = skip_quoted(start);
    const char *end = past_quote;
    while (*end && *end != separator && !(blanks_separate && is_blank(*end))) {
        end++;
    }
    line->quoted = past_quote > start && skip_blanks(past_quote) >= end;
    *out = line->quoted ? without_blanks(start + 1, past_quote - 1) : without_blanks(start, end);
    const char *next = skip_padding(end, separator);
    line->rest = *next ? next + (*next == separator) : NULL;
    return true;
}

cells cells_begin(const char *line, char separator)
{
    cells all = {.rest = line, .separator = separator};
    token cell;
    for (cells ahead = all; cells_next(&cell, &ahead) && cell.length == 0;) {
        all.rest = ahead.rest;
        all.margin++;
    }
    return all;
}

int64_t cells_count(cells line)
{
    int64_t count = 0;
    for (token cell; cells_next(&cell, &line);) {
        count++;
    }
    return count;
}
