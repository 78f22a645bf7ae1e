#include "support/checksum.h"

#include "support/redirect.h"

#include <stdio.h>
#include <zlib.h>

bool checksum_add_file(unsigned long *checksum, const char *path, failure *why)
{
    FILE *file = fopen(path_to_read(path), "r");
    if (!file) {
        return fail_errno(why, path);
    }
    Bytef block[BUFSIZ];
    while (!feof(file) && !ferror(file)) {
        *checksum = crc32_z(*checksum, block, fread(block, 1, sizeof block, file));
    }
    const bool fine = !ferror(file) || fail_errno(why, path);
    fclose(file);
    return fine;
}
