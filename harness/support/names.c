#include "support/names.h"

#include <stdio.h>
#include <string.h>

void name_list_add(name_list *list, const char *name)
{
    const size_t used = strlen(list->text);
    snprintf(list->text + used, sizeof list->text - used, "%s%s", used ? ", " : "", name);
}

bool fail_unknown(failure *why, const char *kind, const char *name, const name_list *valid)
{
    return refuse(why, "there is no %s '%.100s'; choose from %s", kind, name, valid->text);
}
