/* Suites, from their text to a plan of cases for the built-in problems. */
#include "fuzz.h"

#include "plan/plan.h"
#include "problems/problems.h"

#include <stdlib.h>

/* A range with long numbers is up to a million cases, which take seconds and show nothing new. */
static bool has_long_range(const uint8_t *data, size_t size)
{
    enum { MOST_DIGITS = 2 };
    int digits = 0;
    for (size_t i = 0; i < size && digits <= MOST_DIGITS; i++) {
        digits = data[i] >= '0' && data[i] <= '9' ? digits + 1 : 0;
    }
    return digits > MOST_DIGITS && memchr(data, ':', size);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static catalog known;
    failure why;
    if (!known.count && !catalog_open(&known, builtin_problems, &why)) {
        abort();
    }
    if (!has_long_range(data, size)) {
        plan cases = {.timed = true};
        plan_add(&cases, &known, fuzz_save("in.suite", data, size), &(settings){0}, &why);
        plan_free(&cases);
    }
    return 0;
}
