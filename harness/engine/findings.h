/* Reading the logs of compute-sanitizer, Valgrind and AddressSanitizer.
 *
 * All three start each line of a report with "==", and say nothing while all is well. A report is
 * a headline, and then frames, which are indented.
 */
#pragma once

typedef enum {
    FINDING_NONE,
    FINDING_FAULT,
    FINDING_LIMIT, /* of the tool itself, which could not follow the code */
} finding_kind;

/* Puts the first report in one line, with its place in the source if the log has that. `note` has
 * ASSAY_NOTE_SIZE bytes. */
finding_kind findings_read(char *note, const char *log);
