#include "device/pace.h"

#include "support/clock.h"

#include <math.h>
#include <zlib.h>

enum { BYTES = 16 << 10, PASSES = 8, TRIES = 5 };

/* The work is zlib's, so it does not change with our build. The least of a few tries leaves out
 * interruptions. */
void pace_measure(cpu_pace *pace)
{
    static const Bytef bytes[BYTES];
    double least = INFINITY;
    uLong checksum = 0;
    for (int i = 0; i < TRIES; i++) {
        const double start = clock_now();
        for (int pass = 0; pass < PASSES; pass++) {
            checksum = crc32(checksum, bytes, BYTES);
        }
        least = fmin(least, clock_now() - start);
    }
    pace->sum_of_logarithms += log(least);
    pace->count++;
}

double pace_seconds(cpu_pace pace)
{
    return pace.count ? exp(pace.sum_of_logarithms / pace.count) : NAN;
}
