/* A command as it was given, with the problems and variants that it can name. */
#pragma once

#include "plan/catalog.h"

typedef struct {
    const char *name;  /* without its dashes */
    const char *value; /* "" if the option takes none */
} given_option;

typedef struct {
    given_option *options; /* in order; ends with one that has no name */
    char **operands;       /* ends with NULL */
    int operand_count;
    catalog known;
} invocation;

/* Its last value; NULL if it was not given. */
static inline const char *option_value(const invocation *asked, const char *name)
{
    const char *value = NULL;
    for (const given_option *option = asked->options; option->name; option++) {
        value = strcmp(option->name, name) == 0 ? option->value : value;
    }
    return value;
}
