#include "support/utf8.h"

#include "support/memory.h"
#include "support/prefix.h"

#include <ctype.h>
#include <errno.h>
#include <iconv.h>
#include <string.h>

size_t utf8_mark_length(const char *text)
{
    static const char mark[] = "\xEF\xBB\xBF";
    return starts_with(text, mark) ? strlen(mark) : 0;
}

char *utf8_make_valid(char *text)
{
    iconv_t decoder = iconv_open("WCHAR_T", "UTF-8"); /* built into the C library */
    char *rest = text;
    for (size_t left = strlen(text); left > 0;) {
        char decoded[1024];
        if (iconv(decoder, &rest, &left, &(char *){decoded}, &(size_t){sizeof decoded}) ==
                (size_t)-1 &&
            errno != E2BIG) {
            *rest++ = '?';
            left--;
        }
    }
    iconv_close(decoder);
    return text;
}

char *utf8_one_line(const char *text)
{
    char *line = format_text("%s", text);
    for (char *c = line; *c; c++) {
        if (iscntrl((unsigned char)*c)) {
            *c = ' ';
        }
    }
    return utf8_make_valid(line);
}
