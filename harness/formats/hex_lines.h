/* Strings of bytes in hexadecimal, one a line, as Lyra2 takes and gives them. */
#pragma once

#include "formats/dense_matrix.h"
#include "formats/scanner.h"

typedef struct {
    uint8_t *bytes; /* every string, one after another */
    size_t *ends;   /* of each string in `bytes` */
    size_t count;
    size_t *order; /* the strings' indices by length, once groups have been asked for */
} hex_lines;

/* The strings of one length, which can be the rows of one array. */
typedef struct {
    int64_t first, count; /* in `order` */
    int64_t length;
} hex_group;

/* Adds one string: pairs of digits in either case, which may follow "0x". */
bool hex_lines_add(hex_lines *to, token word, failure *why);

/* "-" is standard input. A fault in the file reads "FILE:LINE: cause", and leaves `out` empty. */
bool hex_lines_read(hex_lines *out, const char *path, failure *why);

/* A view of string `index` as one row of bytes. */
dense_matrix hex_lines_row(const hex_lines *lines, size_t index);

/* Steps from a group of all zeros to the shortest strings, and on. After the last it is empty. */
bool hex_lines_next_group(hex_lines *lines, hex_group *group);

/* Copies a group's strings, in the order of their lines, into a new matrix. */
bool hex_lines_gather(dense_matrix *out, const hex_lines *lines, hex_group group, failure *why);

void hex_lines_free(hex_lines *lines);

/* Writes each row of a matrix of bytes as a line. NULL or "-" is standard output. */
bool hex_lines_write(const char *path, const dense_matrix *bytes, failure *why);
