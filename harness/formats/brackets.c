/* Rows in brackets, as programs print them.
 *
 *     [[1 1 0]        [1 1 0]        [ [ 1, 1, 0 ],        [1 1 0;0 1 1]
 *      [0 1 1]]       [0 1 1]          [ 0, 1, 1 ] ]
 *     NumPy           Sage           GAP and JSON          MATLAB
 *
 * The file is the list at depth 0, and each bracket opens a list one deeper. MATLAB's semicolon
 * closes one row and opens the next, which makes its form Sage's. All lists at one depth have one
 * length, so a first pass finds the shape, and a second one stores the entries.
 */
#include "formats/entry.h"
#include "formats/formats.h"
#include "formats/headings.h"
#include "formats/long_integers.h"

#include <ctype.h>
#include <inttypes.h>
#include <stdlib.h>

#define WORD_ENDS " \t\r\n,;[]|"

typedef struct {
    text_file *file;
    const char *at;
    const dense_matrix *matrix; /* NULL on the first pass */
    int depth;
    int row_depth;                       /* that of the entries; 0 before the first */
    int64_t counts[MAX_DIMENSIONS + 1];  /* of the items so far in each list that is open */
    int64_t lengths[MAX_DIMENSIONS + 1]; /* of the lists at each depth; 0 until one has closed */
    int64_t entries;
    char before;              /* what came last: one of [ ] , ; or 0 for an entry */
    int64_t line_before;      /* and its line */
    int64_t commas, blanks;   /* between entries */
    int64_t outermost;        /* brackets at depth 0 */
    int64_t wrapped_row_line; /* the last on which a row went on from the line above; or 0 */
    bool has_semicolons;      /* between MATLAB's rows */
} parser;

static const char *skip_text(const char *at, const char *text)
{
    return strncasecmp(at, text, strlen(text)) == 0 ? at + strlen(text) : at;
}

/* Past "H =", "H :=", "array(" and "matrix(". */
static const char *skip_preamble(const char *line)
{
    const char *name = skip_blanks(line);
    const char *at = name;
    while (isalnum((unsigned char)*at) || *at == '_') {
        at++;
    }
    at = skip_text(skip_blanks(at), ":");
    at = *at == '=' ? skip_blanks(at + 1) : name;
    return skip_blanks(skip_text(skip_text(skip_text(at, "np."), "array("), "matrix("));
}

/* A header may be in brackets too, as in "[m],[kg]". */
static bool opens_brackets(const char *line)
{
    const char *bracket = skip_preamble(line);
    const char *first = bracket + strspn(bracket, "[ \t");
    const token word = {first, strcspn(first, WORD_ENDS)};
    return *bracket == '[' && (!*first || resembles_value(word) || token_is(word, "Z(2)^0"));
}

/* The start of the line that opens the brackets, if only titles are above it; otherwise NULL. */
static const char *find_opening_line(const char *text)
{
    const char *start = text;
    for (char *line; (line = copy_line(&text)); start = text) {
        const bool opens = opens_brackets(line);
        const bool is_title = is_heading(line) || starts_with_word(line);
        free(line);
        if (opens || !is_title) {
            return opens ? start : NULL;
        }
    }
    return NULL;
}

bool brackets_are_next(const text_file *file)
{
    return find_opening_line(file->unread);
}

static void skip_titles(text_file *file)
{
    for (const char *opening = find_opening_line(file->unread); file->unread < opening;) {
        char *line = text_file_next(file);
        cut_comment(line);
        if (*skip_blanks(line)) {
            notice_heading(file, file->line_number, file->line_number, line);
        }
    }
    file->line_number++;
}

/* Sage draws the borders of a block matrix with bars, and with rows such as [---+-]. */
static void skip_space(parser *in)
{
    for (;;) {
        const char *at = in->at;
        const size_t rule = *at == '[' ? strspn(at + 1, "-+") : 0;
        if (*at == '\r' || *at == '\n') {
            in->file->line_number += at[1] && (*at == '\n' || at[1] != '\n');
            in->at++;
        } else if (is_blank(*at) || *at == '|') {
            in->at++;
        } else if ((*at == '#' || *at == '%') && isspace((unsigned char)at[-1])) {
            in->at += strcspn(at, "\r\n");
        } else if (rule && at[1 + rule] == ']' && in->outermost > 0 && in->depth == 0) {
            in->at += rule + 2;
        } else {
            return;
        }
    }
}

static bool fail_unexpected(token word, failure *why)
{
    return refuse(why,
                  "unexpected '%.*s'; a file in brackets holds one matrix, and a title or a note "
                  "starts with #",
                  TOKEN_SHOWN(word));
}

static bool open_list(parser *in, failure *why)
{
    if (in->depth == MAX_DIMENSIONS) {
        return refuse(why, "the brackets are more than %d deep", MAX_DIMENSIONS);
    }
    /* Sage prints a list of matrices so, and MATLAB joins columns so. */
    if (in->before == ']' && in->line_before == in->file->line_number) {
        return refuse(
            why, "brackets side by side could be rows or whole matrices; give each row its own "
                 "line, or put commas between the rows");
    }
    if (in->depth == 0 && in->outermost++ > 0 && (in->row_depth > 1 || in->has_semicolons)) {
        return refuse(why, "a second matrix starts here; keep one in each file");
    }
    if (in->depth > 0 && in->depth == in->row_depth) {
        return fail_unexpected((token){"[", 1}, why);
    }
    in->counts[in->depth++]++;
    in->counts[in->depth] = 0;
    return true;
}

static bool check_length(parser *in, failure *why)
{
    const int64_t count = in->counts[in->depth];
    int64_t *length = &in->lengths[in->depth];
    *length = *length ? *length : count;
    if (count == 0) {
        return refuse(why, "the brackets hold no entries");
    }
    return count == *length || refuse(why, "this %s has %" PRId64 " %s, but the first has %" PRId64,
                                      in->depth == in->row_depth ? "row" : "list", count,
                                      in->depth != in->row_depth ? "in it"
                                      : count == 1               ? "entry"
                                                                 : "entries",
                                      *length);
}

static bool close_list(parser *in, failure *why)
{
    if (in->depth == 0) {
        return fail_unexpected((token){"]", 1}, why);
    }
    const bool fine = (in->before == ';' && in->row_depth == 1) || check_length(in, why);
    in->depth--;
    return fine;
}

static bool take_separator(parser *in, char separator, failure *why)
{
    if (in->depth > 0 && in->before && in->before != ']') {
        return refuse(why, "an entry is missing before the '%c'", separator);
    }
    if (separator == ',' || in->depth != in->row_depth) {
        return true;
    }
    in->has_semicolons = true;
    return in->depth == 1 && in->outermost == 1 ? check_length(in, why)
                                                : fail_unexpected((token){";", 1}, why);
}

/* MATLAB, JSON and NumPy have words for bits, and GAP has its own for a finite field's 0 and 1. */
static bool parse_entry(double *out, token word, assay_type type, failure *why)
{
    const bool is_one = (type == ASSAY_TYPE_BIT && token_is(word, "true")) ||
                        (is_field(type) && token_is(word, "Z(2)^0"));
    const bool is_zero = (type == ASSAY_TYPE_BIT && token_is(word, "false")) ||
                         (is_field(type) && token_is(word, "0*Z(2)"));
    *out = is_one;
    return is_one || is_zero || entry_parse(out, word, type, false, why);
}

static bool store_entry(const parser *in, token word, failure *why)
{
    const int64_t row = in->entries / in->matrix->cols;
    const int64_t col = in->entries % in->matrix->cols;
    double value = 0;
    if (!parse_entry(&value, word, in->matrix->type, why)) {
        return false;
    }
    dense_matrix_put(in->matrix, row, col, value);
    long_integers_offer(in->file->exact, row, col, word);
    return true;
}

/* With both commas and blanks between entries, 1,5 could be one number or two. */
static bool continue_row(parser *in, failure *why)
{
    in->commas += in->before == ',';
    if (in->line_before == in->file->line_number) {
        in->blanks += in->before != ',';
    } else {
        in->wrapped_row_line = in->file->line_number;
    }
    return !in->commas || !in->blanks ||
           refuse(
               why,
               "both commas and blanks separate the entries; use one of them, and decimal points");
}

static bool take_entry(parser *in, token word, failure *why)
{
    in->row_depth = in->row_depth ? in->row_depth : in->depth;
    if (in->depth != in->row_depth) {
        return fail_unexpected(word, why);
    }
    if (in->before == ';') {
        in->counts[0]++;
        in->counts[1] = 0;
    }
    const bool fine = (in->counts[in->depth]++ == 0 || continue_row(in, why)) &&
                      (!in->matrix || store_entry(in, word, why));
    in->entries++;
    return fine;
}

static bool take_word(parser *in, token word, failure *why)
{
    if (memmem(word.start, word.length, "...", strlen("...")) || token_is(word, "\u2026") ||
        token_is(word, "\u22EE")) {
        return refuse(why,
                      "'%.*s' stands for entries that were not printed; save the whole matrix, as "
                      "numpy.save does",
                      TOKEN_SHOWN(word));
    }
    /* NumPy's array([[1, 0]], dtype=uint8) ends so. */
    const bool ends_call = word.start[word.length - 1] == ')' &&
                           (word.length == 1 || skip_text(word.start, "dtype=") != word.start);
    return (in->depth == 0 && ends_call) || take_entry(in, word, why);
}

static bool take_next(parser *in, failure *why)
{
    const token word = {in->at, strcspn(in->at, WORD_ENDS)};
    const char mark = (char)(word.length ? 0 : *in->at);
    in->at += mark ? 1 : word.length;
    const bool fine = mark == '['   ? open_list(in, why)
                      : mark == ']' ? close_list(in, why)
                      : mark        ? take_separator(in, mark, why)
                                    : take_word(in, word, why);
    in->before = mark;
    in->line_before = in->file->line_number;
    return fine;
}

static bool parse(parser *in, failure *why)
{
    for (; *in->at; skip_space(in)) {
        if (!take_next(in, why)) {
            return false;
        }
    }
    if (in->depth > 0) {
        return refuse(why, "the file ends before its brackets are closed");
    }
    /* NumPy wraps a long list so, and MATLAB starts a new row so. */
    if (in->row_depth == 1 && in->outermost == 1 && in->wrapped_row_line) {
        in->file->line_number = in->wrapped_row_line;
        return refuse(
            why, "this line could start a row or continue one; put each row on one line, and end "
                 "it with ; or give it its own brackets");
    }
    return true;
}

bool brackets_read(dense_matrix *out, text_file *file, assay_type type, failure *why)
{
    skip_titles(file);
    const int64_t first_line = file->line_number;
    parser measured = {.file = file, .at = skip_preamble(file->unread)};
    parser storing = measured;
    if (!parse(&measured, why)) {
        return false;
    }
    /* Rows with no brackets around them all are the items of the file itself. */
    const int outer = measured.row_depth > 1;
    measured.lengths[0] = measured.counts[0];
    file->line_number = first_line;
    storing.matrix = out;
    return dense_matrix_create_array(out, measured.lengths + outer, measured.row_depth + 1 - outer,
                                     type, why) &&
           parse(&storing, why);
}
