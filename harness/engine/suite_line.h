/* A suite's line as people type it or a spreadsheet saves it. */
#pragma once

/* Rewrites the line in place as plain words between blanks. Comments and quotes go, as do blanks
 * around = and after a list's commas. Semicolons separate words, and so do commas before a key.
 * Returns the first word's place, which is the line's end if it has none. */
char *suite_line_tidy(char *line);
