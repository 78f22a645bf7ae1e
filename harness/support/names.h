/* Refusing a mistyped name, with the list of valid ones. */
#pragma once

#include "support/failure.h"

typedef struct {
    char text[768];
} name_list;

void name_list_add(name_list *list, const char *name);

/* "there is no KIND 'NAME'; choose from ...". Returns false. */
bool fail_unknown(failure *why, const char *kind, const char *name, const name_list *valid);
