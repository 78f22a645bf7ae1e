/* The standard streams, which a caller may have closed or sent to a full disk. */
#pragma once

#include "support/failure.h"

/* Keeps the program's own files off descriptors 0 to 2. Using a closed stream still fails. */
bool streams_reserve(failure *why);

/* Fails if anything that was printed has been lost. */
bool streams_flush(failure *why);
