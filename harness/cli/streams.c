#include "cli/streams.h"

#include <fcntl.h>
#include <stdio.h>
#include <unistd.h>

bool streams_reserve(failure *why)
{
    for (int stream = STDIN_FILENO; stream <= STDERR_FILENO; stream++) {
        /* The lowest free descriptor is this one. It is opened in the wrong direction. */
        if (fcntl(stream, F_GETFD) < 0 &&
            open("/dev/null", stream == STDIN_FILENO ? O_WRONLY : O_RDONLY) < 0) {
            return fail_errno(why, "/dev/null");
        }
    }
    return true;
}

bool streams_flush(failure *why)
{
    if (fflush(stdout) != 0) {
        return fail_errno(why, "standard output");
    }
    /* The errno of an earlier write is long gone. */
    return !ferror(stdout) || fail(why, EXIT_MACHINE_LACKS,
                                   "standard output: it is closed or full, and lines were lost");
}
