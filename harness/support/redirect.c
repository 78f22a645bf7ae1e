#include "support/redirect.h"

#include "support/string_list.h"

static string_list redirected, copies;

void path_redirect(const char *name, const char *copy)
{
    strings_add(&redirected, name);
    strings_add(&copies, copy);
}

const char *path_to_read(const char *name)
{
    const size_t found = strings_find(&redirected, name);
    return found < copies.count ? copies.items[found] : name;
}
