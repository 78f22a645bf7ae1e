/* Files of hexadecimal lines. */
#include "fuzz.h"

#include "formats/hex_lines.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    hex_lines lines;
    failure why;
    if (hex_lines_read(&lines, fuzz_save("in", data, size), &why)) {
        const dense_matrix last = hex_lines_row(&lines, lines.count - 1);
        hex_lines_write("/dev/null", &last, &why);
        hex_lines_free(&lines);
    }
    return 0;
}
