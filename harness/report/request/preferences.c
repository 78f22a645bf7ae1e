#include "report/request/preferences.h"

#include "support/memory.h"
#include "support/numbers.h"

#include <stdlib.h>

/* In inches: a column of most two-column journals. */
static const double COLUMN_WIDTH = 3.3;

/* ---- The page and the axes ---- */

static bool read_length(double *inches, const request *asked, const char *option, failure *why)
{
    static const struct {
        const char *name;
        double inches;
    } units[] = {{"", 1}, {"in", 1}, {"cm", 1 / 2.54}, {"mm", 1 / 25.4}, {"pt", 1 / 72.27}};
    const char *text = option_value(asked->given, option);
    char *end = NULL;
    const double number = text ? strtod(text, &end) : 0;
    for (size_t i = 0; text && i < sizeof units / sizeof *units; i++) {
        *inches = strcmp(end, units[i].name) == 0 ? number * units[i].inches : *inches;
        if (strcmp(end, units[i].name) == 0 && *inches >= 1 && *inches <= 50) {
            return true;
        }
    }
    return !text || refuse(why, "--%s %s: give 1 to 50 inches, as in 3.3in, 8.4cm, 84mm or 240pt",
                           option, text);
}

static bool read_font(page_format *format, const request *asked, failure *why)
{
    static const char plain[] = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789 -";
    const char *size = option_value(asked->given, "font-size");
    char *end = NULL;
    format->font_size = size ? strtod(size, &end) : 0;
    if (size && ((*end && strcmp(end, "pt") != 0) ||
                 !(format->font_size >= 4 && format->font_size <= 40))) {
        return refuse(why, "--font-size %s: give 4 to 40 points", size);
    }
    format->font = option_value(asked->given, "font");
    return !format->font || (*format->font && !format->font[strspn(format->font, plain)]) ||
           refuse(why, "--font %s: give a family's name, such as 'Times New Roman'", format->font);
}

static bool read_scale(axis_scale *scale, const request *asked, const char *option, failure *why)
{
    const char *text = option_value(asked->given, option);
    *scale = !text ? SCALE_AUTOMATIC : strcmp(text, "log") == 0 ? SCALE_LOG : SCALE_LINEAR;
    return *scale != SCALE_LINEAR || strcmp(text, "linear") == 0 ||
           refuse(why, "--%s %s: give linear or log", option, text);
}

static bool read_end(axis_end *end, const char *text)
{
    end->is_given = *text;
    return !*text || (parse_real(text, &end->at) && isfinite(end->at));
}

static bool read_range(axis_choice *y, const request *asked, failure *why)
{
    const char *text = option_value(asked->given, "y-range");
    AUTO_FREE char *copy = format_text("%s", text ? text : ":");
    char *rest = copy;
    return (read_end(&y->from, strsep(&rest, ":")) && rest && read_end(&y->to, rest) &&
            !(y->from.is_given && y->to.is_given && y->from.at >= y->to.at)) ||
           refuse(why, "--y-range %s: give LOW:HIGH, LOW: or :HIGH", text);
}

bool prefer_format(choices *out, const request *asked, failure *why)
{
    out->format.width = COLUMN_WIDTH;
    out->x_axis.label = option_value(asked->given, "x-label");
    out->y_axis.label = option_value(asked->given, "y-label");
    out->hides_ceilings = !option_value(asked->given, "ceilings");
    return read_length(&out->format.width, asked, "width", why) &&
           read_length(&out->format.height, asked, "height", why) &&
           read_font(&out->format, asked, why) &&
           read_scale(&out->x_axis.scale, asked, "x-scale", why) &&
           read_scale(&out->y_axis.scale, asked, "y-scale", why) &&
           read_range(&out->y_axis, asked, why);
}

/* ---- The quantity ---- */

static bool read_unit(choices *out, const char *text, bool takes_any, const data_row *example,
                      failure *why)
{
    const char *base = quantity_unit(out->y, example);
    if (unit_parse(&out->unit, text, base)) {
        return true;
    }
    for (const quantity *q = QUANTITIES; takes_any && q < QUANTITIES + QUANTITY_COUNT; q++) {
        if (unit_parse(&out->unit, text, quantity_unit(q, example))) {
            out->y = q;
            return true;
        }
    }
    return *base ? refuse(why,
                          "--unit %s: the %s is in %s, which may take a prefix such as k, G or µ",
                          text, out->y->label, base)
                 : refuse(why, "--unit %s: the %s has no unit", text, out->y->label);
}

bool prefer_quantity(choices *out, const request *asked, const quantity *usual, bool takes_any,
                     const data_row *example, failure *why)
{
    const char *name = option_value(asked->given, "y");
    const char *unit_text = option_value(asked->given, "unit");
    const bool has_over = option_value(asked->given, "over");
    out->y = name                    ? quantity_named(name, why)
             : takes_any && has_over ? &QUANTITIES[QUANTITY_SPEEDUP]
                                     : usual;
    if (!out->y) {
        return false;
    }
    if (out->y != usual && !takes_any) {
        return refuse(why, "--y %s: this kind of figure shows only the %s", name, usual->label);
    }
    if (has_over && !out->y->is_ratio) {
        return refuse(why, "--over is for speed-ups, and this shows the %s", out->y->label);
    }
    return !unit_text || read_unit(out, unit_text, takes_any && !name && !has_over, example, why);
}

/* ---- Labels and styles ---- */

/* An object in which true marks a column, and false any other name. */
static void add_name(json_t *names, const char *name, bool is_column)
{
    json_object_set_new_nocheck(names, name, json_boolean(is_column));
}

static void add_setting(json_t *names, const char *column, const char *value)
{
    AUTO_FREE char *pair = format_text("%s=%s", column, value);
    add_name(names, column, true);
    add_name(names, pair, false);
}

static json_t *names_in(const dataset *data)
{
    json_t *names = json_object();
    add_name(names, "ceiling", false);
    add_name(names, "ideal", false);
    for (const data_row *row = data->storage; row < data->storage + data->stored_count; row++) {
        add_setting(names, "threads", row->threads);
        for (size_t key = 0; key < data->case_keys.count; key++) {
            add_setting(names, data->case_keys.items[key], row->keys[key]);
        }
        FOR_EACH_MEMBER (name, row->parameters) {
            add_setting(names, name, member_text(row->parameters, name));
        }
        add_name(names, row_text(row, "params"), false);
        add_name(names, row_text(row, CONFIGURATION), false);
        add_name(names, row->folder->label, false);
        add_name(names, row->variant, false);
    }
    json_object_del(names, "");
    return names;
}

/* Both sides of NAME=TEXT may hold an equals sign, so the name is the longest that is known.
 * COLUMN=VALUE=TEXT with an unknown value is a mistake, not a label for the column. */
static bool add_label(json_t *labels, const json_t *names, const char *text)
{
    AUTO_FREE char *name = format_text("%s", text);
    for (char *equals; (equals = strrchr(name, '='));) {
        *equals = '\0';
        const char *label = text + (equals - name) + 1;
        const json_t *known = json_object_get(names, name);
        if (known && !(json_is_true(known) && strchr(label, '='))) {
            return json_object_set_new_nocheck(labels, name, json_string_nocheck(label)) == 0;
        }
    }
    return false;
}

static bool refuse_name(const given_option *option, const dataset *data, failure *why)
{
    return refuse(why, "--%s %s: the rows have no such name; their variants are %s", option->name,
                  option->value, dataset_variant_names(data).text);
}

static bool add_preference(choices *out, const given_option *option, const dataset *data,
                           const json_t *names, bool must_apply, failure *why)
{
    const char *equals = strrchr(option->value, '=');
    const bool is_label = strcmp(option->name, "label") == 0;
    if (!equals) {
        return refuse(why, "--%s %s: give NAME=%s", option->name, option->value,
                      is_label ? "TEXT" : "COLOUR,MARKER");
    }
    if (is_label) {
        return add_label(out->labels, names, option->value) || !must_apply ||
               refuse_name(option, data, why);
    }
    AUTO_FREE char *variant = format_text("%.*s", (int)(equals - option->value), option->value);
    json_object_set_new_nocheck(out->styles, variant, json_string_nocheck(equals + 1));
    return (style_parse(&(line_style){0}, equals + 1, why) ||
            fail_at(why, "--style %s", option->value)) &&
           (strings_has(&data->variants, variant) || !must_apply || refuse_name(option, data, why));
}

bool prefer_names(choices *out, const request *asked, const dataset *data, failure *why)
{
    json_auto_t *names = names_in(data);
    out->labels = json_object();
    out->styles = json_object();
    bool fine = true;
    for (size_t i = 0; fine && asked->given->options[i].name; i++) {
        const given_option *option = &asked->given->options[i];
        if (strcmp(option->name, "label") == 0 || strcmp(option->name, "style") == 0) {
            fine = add_preference(out, option, data, names,
                                  i >= asked->inherited && !asked->skips_missing, why);
        }
    }
    return fine;
}
