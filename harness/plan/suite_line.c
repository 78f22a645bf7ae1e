#include "plan/suite_line.h"

#include "formats/scanner.h"

#include <string.h>

bool suite_is_new_word(const char *text)
{
    text += strspn(text, " \t\"");
    const size_t length = strcspn(text, SUITE_WORD_ENDS);
    return length == 0 || *skip_blanks(text + length) == '=' || strncmp(text, "--", 2) == 0;
}

char *suite_line_tidy(char *line)
{
    line[strcspn(line, "#")] = '\0';
    cut_comment(line);
    line += strspn(line, " \t,;\"");
    char *to = line;
    for (const char *from = line; *from;) {
        const char c = *from++;
        const bool in_list = c == ',' && to[-1] != ' ' && !suite_is_new_word(from);
        if (c == '=' || in_list) {
            to -= to > line && to[-1] == ' ';
            *to++ = c;
            from = skip_blanks(from);
        } else if (!strchr(SUITE_WORD_ENDS, c)) {
            *to++ = c;
        } else if (c != '"' && to[-1] != ' ') {
            *to++ = ' ';
        }
    }
    *to = '\0';
    return line;
}
