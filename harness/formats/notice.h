/* What standard error says of a run that goes on, such as the lines that a reader leaves out. */
#pragma once

/* Prints a line, unless this process or the one that forked it already has. A sweep reads its
 * files again for every case. */
void notice(const char *format, ...) __attribute__((format(printf, 1, 2)));
