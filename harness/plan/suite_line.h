/* A suite's line as people type it or a spreadsheet saves it. */
#pragma once

#include "plan/settings.h"

#define SUITE_WORD_ENDS " \t,;=\""

/* Whether a comma before this text ends a word, rather than continues a list. */
bool suite_is_new_word(const char *text);

/* Moves the words that name files into the list. This comes before tidying, which would
 * spoil them. */
bool suite_line_take_paths(settings *to, char *line, failure *why);

/* Rewrites the line in place as plain words between blanks. Comments and quotes go, as do blanks
 * around = and after a list's commas. Semicolons separate words, and so do commas before a key.
 * Returns the first word's place, which is the line's end if it has none. */
char *suite_line_tidy(char *line);
