/* Users' text in commands that a shell will read. The caller frees the results. */
#pragma once

/* In single quotes. */
char *shell_quoted(const char *text);

/* In quotes only if a shell or a suite would otherwise make something else of it. */
char *shell_word(const char *text);
