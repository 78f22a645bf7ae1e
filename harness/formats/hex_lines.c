#include "formats/hex_lines.h"

#include "formats/cells.h"
#include "formats/output_file.h"
#include "support/memory.h"

#include <stdlib.h>

/* Alone it is the empty string, for which a blank line could not stand. */
static const char prefix[] = "0x";
enum { PREFIX_LENGTH = sizeof prefix - 1 };

static size_t start_of(const hex_lines *lines, size_t index)
{
    return index ? lines->ends[index - 1] : 0;
}

static bool check_digits(token word, token digits, failure *why)
{
    for (size_t i = 0; i < digits.length; i++) {
        if (hex_digit(digits.start[i]) < 0) {
            return refuse(why, "'%.*s' is not hexadecimal (character %zu)", TOKEN_SHOWN(word),
                          word.length - digits.length + i + 1);
        }
    }
    return digits.length % 2 == 0 || refuse(why, "'%.*s' has %zu digits, but each byte takes two",
                                            TOKEN_SHOWN(word), digits.length);
}

bool hex_lines_add(hex_lines *to, token word, failure *why)
{
    const bool prefixed =
        word.length >= PREFIX_LENGTH && token_is((token){word.start, PREFIX_LENGTH}, prefix);
    const size_t skipped = prefixed ? PREFIX_LENGTH : 0;
    const token digits = {word.start + skipped, word.length - skipped};
    if (!check_digits(word, digits, why)) {
        return false;
    }
    size_t end = start_of(to, to->count);
    for (size_t i = 0; i < digits.length; i += 2) {
        to->bytes = grow(to->bytes, end, 1);
        to->bytes[end++] =
            (uint8_t)(16 * hex_digit(digits.start[i]) + hex_digit(digits.start[i + 1]));
    }
    to->ends = grow(to->ends, to->count, sizeof *to->ends);
    to->ends[to->count++] = end;
    return true;
}

/* A title cannot be told from an input with a mistake in it, so none is skipped. */
static bool take_line(hex_lines *to, char *line, failure *why)
{
    cut_comment(line);
    cells_trim(line);
    if (!*line) {
        return true;
    }
    cells row = cells_begin(line, cells_separator(line));
    token word = {line, 0};
    cells_next(&word, &row);
    if (hex_lines_add(to, word, why)) {
        return cells_count(row) == 0 ||
               refuse(why, "a line holds one input, with nothing between its bytes");
    }
    const failure cause = *why;
    return fail(why, cause.status, "%s%s", cause.message,
                to->count ? "" : "; if this line is a title, start it with #");
}

bool hex_lines_read(hex_lines *out, const char *path, failure *why)
{
    *out = (hex_lines){0};
    text_file file;
    if (!text_file_open(&file, path, false, why)) {
        return false;
    }
    bool fine = true;
    for (char *line = NULL; fine && (line = text_file_next(&file));) {
        fine = take_line(out, line, why);
    }
    fine = fine && (out->count > 0 || refuse(why, "the file has no inputs"));
    if (!fine) {
        text_file_fail_at(&file, why);
        hex_lines_free(out);
    }
    text_file_close(&file);
    return fine;
}

dense_matrix hex_lines_row(const hex_lines *lines, size_t index)
{
    const size_t start = start_of(lines, index);
    const int64_t length = (int64_t)(lines->ends[index] - start);
    return (dense_matrix){length ? lines->bytes + start : NULL,
                          .batch = 1,
                          .rows = 1,
                          .cols = length,
                          .stride = length,
                          .type = ASSAY_TYPE_U8};
}

static int64_t length_of(const hex_lines *lines, size_t index)
{
    return hex_lines_row(lines, index).cols;
}

static int by_length(const void *a, const void *b, void *lines)
{
    const size_t i = *(const size_t *)a;
    const size_t j = *(const size_t *)b;
    const int64_t gap = length_of(lines, i) - length_of(lines, j);
    return gap ? (gap > 0) - (gap < 0) : (i > j) - (i < j);
}

bool hex_lines_next_group(hex_lines *lines, hex_group *group)
{
    if (!lines->order) {
        lines->order = allocate(lines->count, sizeof *lines->order);
        for (size_t i = 0; i < lines->count; i++) {
            lines->order[i] = i;
        }
        qsort_r(lines->order, lines->count, sizeof *lines->order, by_length, lines);
    }
    *group = (hex_group){.first = group->first + group->count};
    for (size_t i = (size_t)group->first; i < lines->count; i++, group->count++) {
        const int64_t length = length_of(lines, lines->order[i]);
        if (group->count > 0 && length != group->length) {
            break;
        }
        group->length = length;
    }
    return group->count > 0;
}

bool hex_lines_gather(dense_matrix *out, const hex_lines *lines, hex_group group, failure *why)
{
    if (!dense_matrix_create(out, group.count, group.length, ASSAY_TYPE_U8, why)) {
        return false;
    }
    for (int64_t i = 0; i < group.count; i++) {
        const dense_matrix to = dense_matrix_part(out, i, 1);
        const dense_matrix from = hex_lines_row(lines, lines->order[group.first + i]);
        dense_matrix_copy(&to, &from);
    }
    return true;
}

void hex_lines_free(hex_lines *lines)
{
    free(lines->order);
    free(lines->bytes);
    free(lines->ends);
    *lines = (hex_lines){0};
}

bool hex_lines_write(const char *path, const dense_matrix *bytes, failure *why)
{
    static const char digits[] = "0123456789abcdef";
    output_file file;
    if (!output_file_open(&file, path, why)) {
        return false;
    }
    for (int64_t row = 0; row < dense_matrix_height(bytes) && !ferror(file.stream); row++) {
        for (int64_t col = 0; col < bytes->cols; col++) {
            const int byte = (int)dense_matrix_get(bytes, row, col);
            putc_unlocked(digits[byte / 16], file.stream);
            putc_unlocked(digits[byte % 16], file.stream);
        }
        fprintf(file.stream, "%s\n", bytes->cols ? "" : prefix);
    }
    return output_file_close(&file, !ferror(file.stream), why);
}
