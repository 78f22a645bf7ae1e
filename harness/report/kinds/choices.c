#include "report/kinds/choices.h"

#include "report/format.h"
#include "support/memory.h"

#include <stdlib.h>

const char *label_or(const choices *chosen, const char *name, const char *usual)
{
    const char *text = json_string_value(json_object_get(chosen->labels, name));
    return text ? text : usual;
}

const char *folder_label(const choices *chosen, const data_row *row)
{
    return label_or(chosen, row->folder->label, row->folder->label);
}

char *column_label(const choices *chosen, const dataset *data, const char *column)
{
    const char *own = member_text(dataset_axis(data, column), "label");
    const char *usual = *own                             ? own
                        : strcmp(column, "variant") == 0 ? ""
                                                         : column_short_name(column);
    return format_text("%s", label_or(chosen, column_short_name(column), usual));
}

char *value_label(const choices *chosen, const data_row *row, const char *column, bool with_key)
{
    const char *value = row_text(row, column);
    AUTO_FREE char *pair = format_text("%s=%s", column_short_name(column), value);
    const bool is_variant = strcmp(column, "variant") == 0;
    const char *slash =
        strcmp(column, "input") == 0 && !strchr(value, ' ') ? strrchr(value, '/') : NULL;
    const char *usual = slash ? slash + 1 : with_key ? pair : value;
    return format_text("%s", label_or(chosen, is_variant ? value : pair, usual));
}

char *with_threads(const choices *chosen, const char *name, const data_row *row)
{
    return chosen->audience == FOR_PANEL && *row->threads
               ? format_text("%s (%s)", name, row->threads)
               : format_with_threads(name, row->threads, "");
}

/* The rival's threads are named if they are one count, which some row does not share. */
static char *describe_rivals(const choices *chosen, row_list rows)
{
    const data_row *first = NULL;
    bool one_name = true;
    bool one_count = true;
    bool same_threads = true;
    FOR_EACH_ROW (row, rows) {
        const data_row *rival = row->rivals[RIVAL_CHOSEN];
        if (rival && rival->folder != row->folder) {
            return format_text(" over %s", folder_label(chosen, rival));
        }
        first = first ? first : rival;
        one_name &= !rival || strcmp(rival->variant, first->variant) == 0;
        one_count &= !rival || strcmp(rival->threads, first->threads) == 0;
        same_threads &= !rival || strcmp(rival->threads, row->threads) == 0;
    }
    if (!first || !chosen->has_rival || !one_name) {
        return allocate(1, 1);
    }
    AUTO_FREE char *name =
        format_with_threads(first->variant, one_count && !same_threads ? first->threads : "", "");
    return format_text(" over %s", label_or(chosen, first->variant, name));
}

char *quantity_label(const choices *chosen, const dataset *data, const quantity *q, row_list rows,
                     unit in)
{
    const char *limit = member_text(data->description, "ceiling");
    AUTO_FREE char *rivals = q->is_ratio ? describe_rivals(chosen, rows) : allocate(1, 1);
    char *text = q == &QUANTITIES[QUANTITY_SHARE] && *limit ? format_text("share of %s", limit)
                                                            : format_text("%s%s", q->label, rivals);
    return *in.text ? extend_text(text, " (%s)", in.text) : text;
}

/* ---- Curves ---- */

string_list curve_keys(const choices *chosen, const dataset *data, const char *x)
{
    string_list keys = {0};
    for (size_t i = 0; i < data->variant_keys.count; i++) {
        if (strcmp(data->variant_keys.items[i], x) != 0) {
            strings_add(&keys, data->variant_keys.items[i]);
        }
    }
    strings_include_all(&keys, &chosen->splits);
    return keys;
}

/* Whether some curve differs from the row's in a column: any curve, or one of its own variant. */
static bool sets_apart(const row_list *curves, const data_row *row, const char *column,
                       bool within_variant)
{
    bool differs = false;
    for (; curves->count; curves++) {
        const data_row *other = curves->items[0];
        differs |= (!within_variant || strcmp(other->variant, row->variant) == 0) &&
                   !row_is(other, column, row_text(row, column));
    }
    return differs;
}

static void add_part(string_list *parts, char *text)
{
    if (*text) {
        strings_take(parts, text);
    } else {
        free(text);
    }
}

/* A label may be for the whole of it, or for each of its NAME=VALUE. */
static void add_configuration(string_list *parts, const choices *chosen, const data_row *row)
{
    const char *own = row_text(row, CONFIGURATION);
    const char *whole =
        *own ? label_or(chosen, own, label_or(chosen, row_text(row, "params"), NULL)) : "";
    AUTO_FREE char *copy = format_text("%s", own);
    string_list pairs = {0};
    for (char *rest = whole ? NULL : copy; rest;) {
        const char *pair = strsep(&rest, " ");
        add_part(&pairs, format_text("%s", label_or(chosen, pair, pair)));
    }
    add_part(parts, whole ? format_text("%s", whole) : strings_join(&pairs, " "));
}

/* In a paper, a label of the user's own is lengthened only to tell a variant's curves apart. */
static bool names_threads(const choices *chosen, const string_list *keys, const row_list *curves,
                          const data_row *row)
{
    const bool has_label = label_or(chosen, row->variant, NULL) != NULL;
    return strings_has(keys, "threads") &&
           (chosen->audience != FOR_PAPER || sets_apart(curves, row, "threads", has_label));
}

char *curve_label(const choices *chosen, const string_list *keys, const row_list *curves,
                  const data_row *row)
{
    string_list parts = {0};
    if (strings_has(keys, "variant")) {
        add_part(&parts, value_label(chosen, row, "variant", false));
    }
    if (strings_has(keys, CONFIGURATION)) {
        add_configuration(&parts, chosen, row);
    }
    for (size_t i = 0; i < chosen->splits.count; i++) {
        const char *key = chosen->splits.items[i];
        if (sets_apart(curves, row, key, false)) {
            add_part(&parts, value_label(chosen, row, key, true));
        }
    }
    AUTO_FREE char *own = strings_join(&parts, ", ");
    AUTO_FREE char *whole = names_threads(chosen, keys, curves, row)
                                ? with_threads(chosen, own, row)
                                : format_text("%s", own);
    const char *rest = whole + (*own ? 0 : strspn(whole, ", "));
    const char *folder = folder_label(chosen, row);
    return format_text("%s%s%s", folder, *folder && *rest ? ": " : "", rest);
}
