#include "fuzz.h"
#include "support/memory_limit.h"

#include <stdio.h>
#include <stdlib.h>

/* The linker puts this in place of memory_total, so that a large matrix is refused and
 * not tried. */
double __wrap_memory_total(void);
double __wrap_memory_total(void)
{
    return 1 << 20;
}

const char *fuzz_save(const char *name, const uint8_t *data, size_t size)
{
    FILE *file = fopen(name, "w");
    if (!file || fwrite(data, 1, size, file) != size || fclose(file) != 0) {
        abort();
    }
    return name;
}
