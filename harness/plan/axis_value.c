#include "plan/axis_value.h"

#include "support/names.h"

#include <inttypes.h>
#include <stdio.h>

static bool set_choice(assay_value *value, const assay_axis *axis, const char *text, failure *why)
{
    name_list valid = {0};
    assay_value choice = *value;
    for (const char *rest = axis->preset; *rest; choice.integer++) {
        const size_t length = strcspn(rest, ",");
        snprintf(choice.text, sizeof choice.text, "%.*s", (int)length, rest);
        /* Two choices may differ only in their case, and then each keeps its own spelling. */
        const bool first_like = !*value->text && (!text || strcasecmp(text, choice.text) == 0);
        if (first_like || (text && strcmp(text, choice.text) == 0)) {
            *value = choice;
        }
        name_list_add(&valid, choice.text);
        rest += length + (rest[length] == ',');
    }
    return *value->text || fail_unknown(why, axis->name, text ? text : "", &valid);
}

static bool set_real(assay_value *value, const assay_axis *axis, const char *text, failure *why)
{
    if (!parse_real(text, &value->real)) {
        return refuse(why, "%s=%.100s is not a number", axis->name, text);
    }
    format_real(value->text, value->real, false);
    return true;
}

/* Reads "n", "n*2" or "n/2", where n is an axis that is settled already. */
static bool parse_relative(const assay_value *values, size_t settled, const char *text,
                           int64_t *integer)
{
    const size_t length = strcspn(text, "*/");
    int64_t factor = 1;
    if (text[length] && (!parse_integer(text + length + 1, &factor) || factor < 1)) {
        return false;
    }
    for (size_t i = 0; i < settled; i++) {
        const assay_value *other = &values[i];
        if (strlen(other->axis) == length && strncasecmp(other->axis, text, length) == 0) {
            *integer = other->integer / factor;
            return text[length] != '*' || !__builtin_mul_overflow(other->integer, factor, integer);
        }
    }
    return false;
}

bool axis_value_set(assay_value *values, size_t settled, const assay_axis *axis, const char *text,
                    failure *why)
{
    assay_value *value = &values[settled];
    *value = (assay_value){.axis = axis->name};
    if (axis->kind == ASSAY_AXIS_CHOICE) {
        return set_choice(value, axis, text, why);
    }
    text = text ? text : axis->preset;
    if (axis->kind == ASSAY_AXIS_REAL) {
        return set_real(value, axis, text, why);
    }
    const bool hex = axis->kind == ASSAY_AXIS_HEX;
    if (!(parse_integer(text, &value->integer) ||
          parse_relative(values, settled, text, &value->integer)) ||
        value->integer < axis->least || value->integer > axis->most) {
        return refuse(why,
                      hex ? "%s=%.100s is not a whole number from 0x%" PRIX64 " to 0x%" PRIX64
                          : "%s=%.100s is not a whole number from %" PRId64 " to %" PRId64,
                      axis->name, text, axis->least, axis->most);
    }
    snprintf(value->text, sizeof value->text, hex ? "0x%" PRIX64 : "%" PRId64, value->integer);
    value->real = (double)value->integer;
    return true;
}
