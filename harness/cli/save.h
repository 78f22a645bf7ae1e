#pragma once

#include "cli/failures.h"

/* Writes the input of the call that failed into a new folder under that of --save, with the
 * commands that replay it, and prints those. A case that no files could stand for gets a line
 * saying so. */
bool save_failure(const invocation *asked, failed_row failed, failure *why);
