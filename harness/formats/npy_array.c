#include "formats/npy_array.h"

#include "formats/entry.h"
#include "formats/long_integers.h"

#include <inttypes.h>
#include <math.h>

bool npy_array_open(npy_array *out, text_file *file, failure *why)
{
    if (!npy_header_read(&out->header, file, why)) {
        return false;
    }
    out->data = (const uint8_t *)file->unread;
    out->length = (file->text + file->length - file->unread) / out->header.item_bytes;
    return true;
}

int64_t npy_array_offset(const npy_array *array, int64_t index)
{
    const npy_header *header = &array->header;
    if (!header->fortran_order) {
        return index;
    }
    int64_t offset = 0;
    for (int i = header->dimensions - 1; i >= 0; i--) {
        offset = offset * header->shape[i] + index % header->shape[i];
        index /= header->shape[i];
    }
    return offset;
}

static double from_half(uint64_t bits)
{
    enum { FRACTION_BITS = 10, BIAS = 15, NOT_FINITE = 31, SIGN_BIT = 15 };
    const int exponent = (int)(bits >> FRACTION_BITS) & NOT_FINITE;
    const int fraction = (int)bits & ((1 << FRACTION_BITS) - 1);
    double size = fraction ? NAN : INFINITY;
    if (exponent != NOT_FINITE) {
        size = exponent ? ldexp(fraction + (1 << FRACTION_BITS), exponent - BIAS - FRACTION_BITS)
                        : ldexp(fraction, 1 - BIAS - FRACTION_BITS);
    }
    return bits >> SIGN_BIT ? -size : size;
}

static double from_float(uint64_t bits, int bytes)
{
    const union {
        uint64_t bits;
        double wide;
        float narrow;
    } item = {bits};
    return bytes == sizeof(double)  ? item.wide
           : bytes == sizeof(float) ? item.narrow
                                    : from_half(bits);
}

static uint64_t bits_at(const npy_array *array, int64_t offset)
{
    const int bytes = array->header.item_bytes;
    const uint8_t *item = array->data + offset * bytes;
    uint64_t bits = 0;
    for (int i = 0; i < bytes; i++) {
        bits = bits << 8 | item[array->header.big_endian ? i : bytes - 1 - i];
    }
    return bits;
}

double npy_array_get(const npy_array *array, int64_t offset)
{
    const uint64_t bits = bits_at(array, offset);
    const int unused_bits = 64 - 8 * array->header.item_bytes;
    switch (array->header.kind) {
    case 'b':
        return bits != 0;
    case 'u':
        return (double)bits;
    case 'i':
        return (double)((int64_t)(bits << unused_bits) >> unused_bits);
    default:
        return from_float(bits, array->header.item_bytes);
    }
}

bool npy_array_store(const dense_matrix *to, long_integers *exact, int64_t row, int64_t col,
                     const npy_array *array, int64_t offset, failure *why)
{
    const double value = npy_array_get(array, offset);
    if (!entry_check(value, to->type, why)) {
        return false;
    }
    dense_matrix_put(to, row, col, value);
    if (exact && array->header.kind != 'f' && array->header.item_bytes == sizeof(uint64_t)) {
        const uint64_t bits = bits_at(array, offset);
        char digits[sizeof "18446744073709551615"];
        const int length = sprintf(digits, "%" PRIu64, value < 0 ? -bits : bits);
        long_integers_offer(exact, row, col, (token){digits, (size_t)length});
    }
    return true;
}
