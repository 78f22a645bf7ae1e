#include "support/python.h"

#include <fnmatch.h>
#include <stdlib.h>

static const python_host *current;

void python_set_host(const python_host *host)
{
    current = host;
}

const python_host *python_current(void)
{
    return current;
}

bool python_has_peers(void)
{
    const char *setting = getenv("ASSAY_PYTHON_PEERS");
    return !setting || strcmp(setting, "0") != 0;
}

bool python_is_source(const char *path)
{
    return fnmatch("*.py", path, 0) == 0;
}
