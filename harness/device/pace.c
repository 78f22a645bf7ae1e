#include "device/pace.h"

#include "support/clock.h"
#include "support/memory.h"
#include "support/statistics.h"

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
    pace->seconds = grow(pace->seconds, pace->count, sizeof least);
    pace->seconds[pace->count++] = least;
}

double pace_quartile(cpu_pace pace, size_t quarters)
{
    sort_ascending(pace.seconds, pace.count);
    return pace.seconds[((pace.count - 1) * quarters + 2) / 4];
}
