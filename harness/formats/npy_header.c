#include "formats/npy_header.h"

#include "formats/scanner.h"
#include "support/memory.h"
#include "support/prefix.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

enum { MAGIC_BYTES = sizeof NPY_MAGIC - 1, VERSION_BYTES = 2, NEWEST_VERSION = 3 };

/* Version 1 gives the dictionary's length in two bytes, and the later ones in four. */
enum { SHORT_LENGTH_BYTES = 2, LONG_LENGTH_BYTES = 4 };

/* The format asks that the data start at a multiple of this. */
enum { DATA_ALIGNMENT = 64 };

/* What follows the key and its colon; "" if there is no such key. */
static const char *value_of(const char *dictionary, const char *key)
{
    const char *found = strstr(dictionary, key);
    const char *colon = found ? strchr(found, ':') : NULL;
    return colon ? skip_blanks(colon + 1) : "";
}

static bool fail_damaged(const char *key, failure *why)
{
    return refuse(why, "the .npy header is damaged: it has no valid '%s'", key);
}

static bool parse_type(npy_header *out, const char *value, failure *why)
{
    static const char *const types[] = {"b1", "i1", "i2", "i4", "i8", "u1",
                                        "u2", "u4", "u8", "f2", "f4", "f8"};
    if (*value == '[') {
        return refuse(why, "the array holds records; save it as plain numbers");
    }
    if ((*value != '\'' && *value != '"') || !value[1] || !strchr("<>|=", value[1])) {
        return fail_damaged("descr", why);
    }
    const token type = {value + 2, strcspn(value + 2, "'\"\r\n")};
    for (size_t i = 0; i < sizeof types / sizeof *types; i++) {
        if (type.length == 2 && memcmp(type.start, types[i], 2) == 0) {
            out->kind = types[i][0];
            out->item_bytes = types[i][1] - '0';
            out->big_endian = value[1] == '>';
            return true;
        }
    }
    return refuse(
        why,
        "the array's type is '%.*s'; save it as bool, or as integers or floats of up to 64 "
        "bits",
        TOKEN_SHOWN(type));
}

static bool parse_order(npy_header *out, const char *value, failure *why)
{
    out->fortran_order = starts_with(value, "True");
    return out->fortran_order || starts_with(value, "False") || fail_damaged("fortran_order", why);
}

static bool parse_shape(npy_header *out, const char *value, failure *why)
{
    if (*value != '(') {
        return fail_damaged("shape", why);
    }
    const char *at = skip_blanks(value + 1);
    while (is_digit(*at) && out->dimensions < MAX_DIMENSIONS) {
        char *end = NULL;
        out->shape[out->dimensions++] = strtoll(at, &end, 10);
        at = end + strspn(end, "L, "); /* Python 2 wrote 3L */
    }
    if (*at != ')' && !is_digit(*at)) {
        return fail_damaged("shape", why);
    }
    return (*at == ')' && out->dimensions > 0) ||
           refuse(why,
                  "the array has %s dimensions; a column has 1, a matrix 2, and a batch 3 to %d",
                  out->dimensions ? "too many" : "no", MAX_DIMENSIONS);
}

static size_t bytes_left(const text_file *file)
{
    return file->length - (size_t)(file->unread - file->text);
}

/* The caller frees it. */
static char *take_dictionary(text_file *file, failure *why)
{
    if (!file->is_npy) {
        refuse(why, "the file is named .npy, but numpy.save did not write it");
        return NULL;
    }
    const uint8_t *version = (const uint8_t *)file->text + MAGIC_BYTES;
    const size_t length_bytes = *version == 1 ? SHORT_LENGTH_BYTES : LONG_LENGTH_BYTES;
    const size_t start = MAGIC_BYTES + VERSION_BYTES + length_bytes;
    size_t length = 0;
    for (size_t i = 0; i < length_bytes && start <= file->length; i++) {
        length |= (size_t)version[VERSION_BYTES + i] << 8 * i;
    }
    if (start + length > file->length) {
        refuse(why, "the file ends within its .npy header");
        return NULL;
    }
    if (*version < 1 || *version > NEWEST_VERSION) {
        refuse(why, "the .npy version is %d, and only 1 to %d are read", *version, NEWEST_VERSION);
        return NULL;
    }
    file->unread = file->text + start + length;
    return memcpy(allocate(length + 1, 1), file->text + start, length);
}

static bool check_length(const npy_header *header, size_t found, failure *why)
{
    double expected = header->item_bytes;
    for (int i = 0; i < header->dimensions; i++) {
        expected *= (double)header->shape[i];
    }
    return expected == (double)found ||
           refuse(why, "%s: its header gives %.17g bytes of data, but %zu follow",
                  expected > (double)found ? "the file is cut short"
                                           : "the file holds more than one array",
                  expected, found);
}

bool npy_header_read(npy_header *out, text_file *file, failure *why)
{
    *out = (npy_header){0};
    AUTO_FREE char *dictionary = take_dictionary(file, why);
    const bool parsed = dictionary && parse_type(out, value_of(dictionary, "descr"), why) &&
                        parse_order(out, value_of(dictionary, "fortran_order"), why) &&
                        parse_shape(out, value_of(dictionary, "shape"), why);
    return parsed && check_length(out, bytes_left(file), why);
}

/* Its characters have one byte or four, and the other three of ASCII's are zeros. */
bool npy_read_string(char *out, size_t size, text_file *file, failure *why)
{
    AUTO_FREE char *dictionary = take_dictionary(file, why);
    size_t length = 0;
    for (size_t i = 0; dictionary && i < bytes_left(file) && length + 1 < size; i++) {
        out[length] = file->unread[i];
        length += out[length] != '\0';
    }
    out[length] = '\0';
    return dictionary != NULL;
}

void npy_header_write(FILE *stream, const npy_header *header)
{
    enum { START = MAGIC_BYTES + VERSION_BYTES + SHORT_LENGTH_BYTES };
    const char order = (char)(header->item_bytes == 1 ? '|' : header->big_endian ? '>' : '<');
    AUTO_FREE char *text = format_text("{'descr': '%c%c%d', 'fortran_order': False, 'shape': (",
                                       order, header->kind, header->item_bytes);
    for (int i = 0; i < header->dimensions; i++) {
        text = extend_text(text, "%" PRId64 ",", header->shape[i]);
    }
    text = extend_text(text, ")}");
    /* Blanks and a newline make up the length. */
    const int length = ((START + (int)strlen(text)) / DATA_ALIGNMENT + 1) * DATA_ALIGNMENT - START;
    const uint8_t version_and_length[] = {1, 0, (uint8_t)length, (uint8_t)(length >> 8)};
    fputs(NPY_MAGIC, stream);
    fwrite(version_and_length, 1, sizeof version_and_length, stream);
    fprintf(stream, "%-*s\n", length - 1, text);
}
