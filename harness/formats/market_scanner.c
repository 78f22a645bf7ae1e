#include "formats/market_scanner.h"

#include <inttypes.h>
#include <string.h>
#include <strings.h>

/* A word of the banner. Layouts and symmetries are in the order of their constants. */
typedef struct {
    const char *expected;
    const char *names[6];
} banner_word;

static const banner_word objects = {"matrix", {"matrix"}};
static const banner_word layouts = {"coordinate or array", {"coordinate", "array"}};
static const banner_word fields = {"pattern, integer or real",
                                   {"pattern", "integer", "real", "unsigned-integer", "double"}};
static const banner_word symmetries = {"general, symmetric or skew-symmetric",
                                       {"general", "symmetric", "skew-symmetric"}};

/* What follows "%%MatrixMarket" at the start of `line`, or NULL. */
static const char *after_banner(const char *line)
{
    static const char name[] = "MatrixMarket";
    const char *marks = skip_blanks(line);
    const char *word = marks + strspn(marks, "%");
    const bool found = word > marks && strncasecmp(word, name, sizeof name - 1) == 0;
    return found ? word + sizeof name - 1 : NULL;
}

bool market_has_banner(const text_file *file)
{
    for (const char *line = file->unread; *line; line += strspn(line, "\r\n")) {
        if (after_banner(line)) {
            return true;
        }
        line += strcspn(line, "\r\n");
    }
    return false;
}

static bool find_banner(market *file, failure *why)
{
    for (char *line; (line = text_file_next(file->in.file));) {
        const char *words = after_banner(line);
        if (words) {
            file->in.rest = words;
            return true;
        }
        cut_comment(line);
        if (*skip_blanks(line)) {
            break;
        }
    }
    return refuse(why, "a Matrix Market file must begin with '%%%%MatrixMarket'");
}

static bool read_banner_word(int *out, market *file, const banner_word *choices, failure *why)
{
    const token word = scan_word(&file->in);
    for (*out = 0; choices->names[*out]; ++*out) {
        if (token_is(word, choices->names[*out])) {
            return true;
        }
    }
    return refuse(why, "expected %s in the banner, found '%.*s'", choices->expected,
                  TOKEN_SHOWN(word));
}

static bool read_banner(market *file, failure *why)
{
    int object = 0;
    int field = 0;
    if (!find_banner(file, why) || !read_banner_word(&object, file, &objects, why) ||
        !read_banner_word(&file->layout, file, &layouts, why) ||
        !read_banner_word(&field, file, &fields, why) ||
        !read_banner_word(&file->symmetry, file, &symmetries, why)) {
        return false;
    }
    file->is_pattern = strcmp(fields.names[field], "pattern") == 0;
    return file->layout != MARKET_ARRAY || !file->is_pattern ||
           refuse(why, "a pattern needs the coordinate layout, not array");
}

/* Moves to the line of the sizes. */
static bool read_comments(market *file, assay_type type, failure *why)
{
    for (char *line; (line = text_file_next(file->in.file));) {
        if (!market_field_read(&file->finite_field, line, type, why)) {
            return false;
        }
        cut_comment(line);
        file->in.rest = line;
        if (scan_has_word(&file->in)) {
            return true;
        }
    }
    return refuse(why, "the file ends before the sizes");
}

static bool read_sizes(market *file, failure *why)
{
    scanner *in = &file->in;
    file->size_line = in->file->line_number;
    if (!scan_count(&file->rows, in, "number of rows", why) ||
        !scan_count(&file->cols, in, "number of columns", why) ||
        (file->layout == MARKET_COORDINATE &&
         !scan_count(&file->entries, in, "number of entries", why)) ||
        !scan_line_end(in, why)) {
        return false;
    }
    return file->symmetry == MARKET_GENERAL || file->rows == file->cols ||
           refuse(why, "a %s matrix must be square, not %" PRId64 " x %" PRId64,
                  symmetries.names[file->symmetry], file->rows, file->cols);
}

bool market_begin(market *out, text_file *file, assay_type type, failure *why)
{
    *out = (market){.in = {file, ""}};
    return read_banner(out, why) && read_comments(out, type, why) && read_sizes(out, why);
}

static bool find_entry(market *file, int64_t done, failure *why)
{
    return scan_find_word(&file->in) ||
           fail_count("entries", done, file->entries, file->size_line, why);
}

static bool check_file_end(market *file, failure *why)
{
    return !scan_find_word(&file->in) ||
           fail_count("entries", INT64_MAX, file->entries, file->size_line, why);
}

/* The value ends its line. Several in an array would suggest rows, and read as the transpose. */
static bool read_value(token *out, market *file, failure *why)
{
    *out = file->is_pattern ? (token){"1", 1} : scan_word(&file->in);
    return out->length ? scan_line_end(&file->in, why) : refuse(why, "the value is missing");
}

static bool count_array_entries(market *file, failure *why)
{
    int64_t all = 0;
    if (__builtin_mul_overflow(file->rows, file->cols, &all)) {
        return refuse(why, "no file can list %" PRId64 " x %" PRId64 " values", file->rows,
                      file->cols);
    }
    const int64_t diagonal = file->symmetry == MARKET_SYMMETRIC ? file->rows : 0;
    file->entries = file->symmetry == MARKET_GENERAL ? all : (all - file->rows) / 2 + diagonal;
    return true;
}

static bool read_array(market *file, market_sink *take, void *context, failure *why)
{
    if (!count_array_entries(file, why)) {
        return false;
    }
    const int64_t skipped = file->symmetry == MARKET_SKEW_SYMMETRIC;
    for (int64_t col = 0, done = 0; done < file->entries; col++) {
        const int64_t first_row = file->symmetry == MARKET_GENERAL ? 0 : col + skipped;
        for (int64_t row = first_row; row < file->rows; row++, done++) {
            market_entry entry = {.row = row, .col = col};
            if (!find_entry(file, done, why) || !read_value(&entry.value, file, why) ||
                !take(context, file, entry, why)) {
                return false;
            }
        }
    }
    return true;
}

/* Gives the index from 0. */
static bool read_index(int64_t *out, market *file, bool is_row, failure *why)
{
    const char *what = is_row ? "row index" : "column index";
    const int64_t limit = is_row ? file->rows : file->cols;
    if (!scan_count(out, &file->in, what, why)) {
        return false;
    }
    if (*out == 0) {
        return refuse(why, "%s 0 is out of range: indices count from 1", what);
    }
    if (*out > limit) {
        return refuse(why, "%s %" PRId64 " is past the %" PRId64 " %s given on line %" PRId64, what,
                      *out, limit, is_row ? "rows" : "columns", file->size_line);
    }
    --*out;
    return true;
}

static bool read_coordinates(market *file, market_sink *take, void *context, failure *why)
{
    for (int64_t done = 0; done < file->entries; done++) {
        market_entry entry = {0};
        if (!find_entry(file, done, why) || !read_index(&entry.row, file, true, why) ||
            !read_index(&entry.col, file, false, why) || !read_value(&entry.value, file, why) ||
            !take(context, file, entry, why)) {
            return false;
        }
    }
    return true;
}

bool market_read_entries(market *file, market_sink *take, void *context, failure *why)
{
    return (file->layout == MARKET_ARRAY ? read_array(file, take, context, why)
                                         : read_coordinates(file, take, context, why)) &&
           check_file_end(file, why);
}

bool market_fail_repeated(const market *file, market_entry entry, failure *why)
{
    return refuse(why, "the entry (%" PRId64 ", %" PRId64 ") is repeated%s", entry.row + 1,
                  entry.col + 1,
                  file->symmetry == MARKET_GENERAL ? "" : ", counting its mirror image");
}
