#include "support/testing.h"

#include <math.h>
#include <string.h>

static bool machine_lacks;

void skip_for_lack_of(const char *what)
{
    print_message("skipped: this needs %s\n", what);
    machine_lacks = true;
    skip();
}

int status_of_tests(int failures)
{
    return failures ? EXIT_CHECK_FAILED : machine_lacks ? EXIT_MACHINE_LACKS : EXIT_FINE;
}

void assert_near(const char *label, double found, double expected, double distance)
{
    if (found != expected && !(fabs(found - expected) <= distance)) {
        fail_msg("%s: expected %.17g within %g, found %.17g", label, expected, distance, found);
    }
}

void assert_contains(const char *text, const char *part)
{
    if (!strstr(text, part)) {
        fail_msg("expected '%s' in:\n%s", part, text);
    }
}
