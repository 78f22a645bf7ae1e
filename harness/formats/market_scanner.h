/* The syntax of NIST's Matrix Market format: a banner, the sizes, then the entries.
 *
 * A coordinate file has one "row column [value]" a line, from 1. An array file lists values column
 * by column. With symmetry only one triangle is stored. What a value means is left to a sink.
 */
#pragma once

#include "formats/market_field.h"

enum { MARKET_COORDINATE, MARKET_ARRAY };
enum { MARKET_GENERAL, MARKET_SYMMETRIC, MARKET_SKEW_SYMMETRIC };

typedef struct {
    scanner in;
    int layout, symmetry;
    bool is_pattern; /* the entries have no values */
    int64_t rows, cols, entries;
    int64_t size_line;
    market_field finite_field;
} market;

typedef struct {
    int64_t row, col; /* from 0, and within the sizes */
    token value;      /* "1" in a pattern */
} market_entry;

/* Takes each entry as it is stored, without its mirror image, while the file is on its line. */
typedef bool market_sink(void *context, const market *file, market_entry entry, failure *why);

/* Whether any unread line is a banner. Plain text would take a misplaced one for a comment. */
bool market_has_banner(const text_file *file);

/* Reads up to the sizes, for entries of `type`. */
bool market_begin(market *out, text_file *file, assay_type type, failure *why);

/* Reads the rest of the file. */
bool market_read_entries(market *file, market_sink *take, void *context, failure *why);

/* Refuses an entry whose place the sink has filled already. */
bool market_fail_repeated(const market *file, market_entry entry, failure *why);
