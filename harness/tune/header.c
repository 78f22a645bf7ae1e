#include "tune/header.h"

#include "support/memory.h"

#include <ctype.h>
#include <stdlib.h>

typedef enum { INTEGER, REAL, WORD } field_type;

static const char *const TYPE_NAMES[] = {"long long ", "double ", "const char *"};

typedef struct {
    size_t column; /* of the table */
    char *name;
    field_type type;
} field;

typedef struct {
    const winner_table *winners;
    char *prefix;
    field *fields; /* the keys come first */
    size_t count, key_count;
} header;

/* The keywords of C and C++ that might name a parameter, and the lookup's own names. */
static const char TAKEN[] =
    " X asm auto best bool break case char class const default distance do double else entry enum "
    "extern float for if inline int least long namespace new operator private public register "
    "restrict return short signed static struct switch template this typename union unsigned "
    "virtual void volatile while ";

/* The caller frees it. */
static char *identifier(const char *text)
{
    char *name = format_text("%s%s", isdigit((unsigned char)*text) ? "x" : "", text);
    for (char *c = name; *c; c++) {
        *c = isalnum((unsigned char)*c) ? *c : '_';
    }
    return name;
}

static bool is_taken(const header *h, const char *name)
{
    AUTO_FREE char *word = format_text(" %s ", name);
    bool taken = strstr(TAKEN, word) != NULL;
    for (size_t i = 0; i < h->count; i++) {
        taken |= strcmp(h->fields[i].name, name) == 0;
    }
    return taken;
}

static void add_field(header *h, size_t column)
{
    field added = {column, identifier(h->winners->names.items[column]), INTEGER};
    while (is_taken(h, added.name)) {
        added.name = extend_text(added.name, "_");
    }
    for (size_t i = 0; i < h->winners->count; i++) {
        const char *text = h->winners->winners[i].values.items[column];
        const field_type type = parse_integer(text, &(int64_t){0}) ? INTEGER
                                : parse_real(text, &(double){0})   ? REAL
                                                                   : WORD;
        added.type = type > added.type ? type : added.type;
    }
    h->fields[h->count++] = added;
}

/* Cases that differ only in their data make one entry, from the first of them. */
static bool repeats(const header *h, const winner *w)
{
    for (const winner *other = h->winners->winners; other < w; other++) {
        bool same = true;
        for (const field *f = h->fields; f < h->fields + h->key_count; f++) {
            same &= strcmp(other->values.items[f->column], w->values.items[f->column]) == 0;
        }
        if (same) {
            return true;
        }
    }
    return false;
}

static void put_entries(FILE *file, const header *h, const char *before, const char *quote,
                        const char *after)
{
    for (const winner *w = h->winners->winners; w < h->winners->winners + h->winners->count; w++) {
        for (size_t i = 0; !repeats(h, w) && i < h->count; i++) {
            const char *mark = h->fields[i].type == WORD ? quote : "";
            fprintf(file, "%s%s%s%s%s", i ? ", " : before, mark,
                    w->values.items[h->fields[i].column], mark, i + 1 < h->count ? "" : after);
        }
    }
}

static void put_table(FILE *file, const header *h)
{
    fputs("typedef struct {\n", file);
    for (size_t i = 0; i < h->count; i++) {
        fprintf(file, "    %s%s;%s\n", TYPE_NAMES[h->fields[i].type], h->fields[i].name,
                i == 0              ? " /* the case */"
                : i == h->key_count ? " /* its parameters */"
                                    : "");
    }
    fprintf(file, "} %s_tuning;\n\n", h->prefix);
    fprintf(file, "static const %s_tuning %s_tunings[] = {\n", h->prefix, h->prefix);
    put_entries(file, h, "    {", "\"", "},\n");
    AUTO_FREE char *upper = format_text("%s", h->prefix);
    for (char *c = upper; *c; c++) {
        *c = (char)toupper((unsigned char)*c);
    }
    fprintf(file, "};\n\n/* The same, for templates and macros. */\n#define %s_TUNINGS(X)", upper);
    put_entries(file, h, " \\\n    X(", "", ")");
    fputs("\n\n", file);
}

static void put_lookup(FILE *file, const header *h)
{
    const char *p = h->prefix;
    fprintf(file,
            "static inline double %s_ratio(double a, double b)\n{\n"
            "    return a == b ? 1 : a * b <= 0 ? 1e18 : a / b > 1 ? a / b : b / a;\n}\n\n"
            "/* The entry whose numbers are nearest by ratio; NULL if none has these words. */\n"
            "static inline const %s_tuning *%s_tuned(",
            p, p, p);
    for (size_t i = 0; i < h->key_count; i++) {
        fprintf(file, "%s%s%s", i ? ", " : "", TYPE_NAMES[h->fields[i].type], h->fields[i].name);
    }
    fprintf(file,
            ")\n{\n    const %s_tuning *best = NULL;\n    double least = 0;\n"
            "    for (const %s_tuning *entry = %s_tunings;\n"
            "         entry < %s_tunings + sizeof %s_tunings / sizeof *entry; entry++) {\n"
            "        double distance = 1;\n",
            p, p, p, p, p);
    for (const field *f = h->fields; f < h->fields + h->key_count; f++) {
        if (f->type == WORD) {
            fprintf(file,
                    "        if (strcmp(entry->%s, %s) != 0) {\n            continue;\n        }\n",
                    f->name, f->name);
        } else {
            fprintf(file, "        distance *= %s_ratio((double)entry->%s, (double)%s);\n", p,
                    f->name, f->name);
        }
    }
    fputs("        if (!best || distance < least) {\n            best = entry;\n"
          "            least = distance;\n        }\n    }\n    return best;\n}\n",
          file);
}

void header_write(FILE *file, const winner_table *winners)
{
    AUTO_FREE char *name = format_text("%s_%s", winners->problem->name, winners->variant);
    AUTO_FREE char *prefix = identifier(name);
    AUTO_FREE field *fields = allocate(winners->names.count, sizeof *fields);
    header h = {winners, prefix, .fields = fields};
    for (size_t c = 0; c < winners->names.count; c++) {
        const char *column = winners->names.items[c];
        if (c >= winners->key_count ||
            (strcmp(column, "seed") != 0 && strcmp(column, "input") != 0)) {
            add_field(&h, c);
        }
        h.key_count = c < winners->key_count ? h.count : h.key_count;
    }
    fprintf(file,
            "/* The best configurations of %s, for %s. From assay tune, run %s. */\n"
            "#pragma once\n\n#include <string.h>\n\n",
            winners->variant, winners->problem->name, stored_text(winners->winners->row, "run_id"));
    put_table(file, &h);
    put_lookup(file, &h);
    for (size_t i = 0; i < h.count; i++) {
        free(fields[i].name);
    }
}
