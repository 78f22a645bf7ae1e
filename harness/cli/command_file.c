#include "cli/command_file.h"

#include "support/memory.h"
#include "support/utf8.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const char BLANKS[] = " \t";

static bool is_escape(const char *at, char quote)
{
    return *at == '\\' && at[1] && (!quote || (quote == '"' && strchr("\"\\$`", at[1])));
}

static bool is_continuation(const char *at)
{
    return *at == '\\' && !at[1 + strspn(at + 1, BLANKS)];
}

/* Moves past a word. NULL if a quotation mark is not closed. */
static char *take_word(const char **rest)
{
    char *word = allocate(strlen(*rest) + 1, 1);
    char *end = word;
    char quote = 0;
    const char *at = *rest;
    for (; *at && (quote || !(strchr(BLANKS, *at) || is_continuation(at))); at++) {
        if (is_escape(at, quote)) {
            *end++ = *++at;
        } else if (quote ? *at == quote : *at == '"' || *at == '\'') {
            quote = (char)(quote ? 0 : *at);
        } else {
            *end++ = *at;
        }
    }
    *rest = at;
    if (quote) {
        free(word);
        return NULL;
    }
    return word;
}

/* `continues` says whether the line before ended in a backslash, and then whether this one does. */
static bool add_line(command_file *file, const char *rest, size_t number, bool *continues,
                     failure *why)
{
    for (rest += strspn(rest, BLANKS); *rest && *rest != '#' && !is_continuation(rest);
         rest += strspn(rest, BLANKS)) {
        char *word = take_word(&rest);
        if (!word) {
            return refuse(why, "a quotation mark is never closed");
        }
        if (!*continues) {
            file->items = grow(file->items, file->count, sizeof *file->items);
            file->items[file->count++] = (file_command){.line = number};
        }
        *continues = true;
        strings_take(&file->items[file->count - 1].words, word);
    }
    *continues &= is_continuation(rest);
    return true;
}

bool command_file_read(command_file *out, const char *path, failure *why)
{
    *out = (command_file){0};
    FILE *stream = fopen(path, "re");
    if (!stream) {
        return fail_errno(why, path);
    }
    AUTO_FREE char *line = NULL;
    size_t size = 0;
    bool continues = false;
    bool fine = true;
    for (size_t number = 1; fine && getline(&line, &size, stream) >= 0; number++) {
        line[strcspn(line, "\r\n")] = '\0';
        fine = add_line(out, line + utf8_mark_length(line), number, &continues, why) ||
               fail_at(why, "%s:%zu", path, number);
    }
    fine = fine && (!ferror(stream) || fail_errno(why, path));
    fclose(stream);
    return fine;
}

void command_file_free(command_file *file)
{
    for (size_t i = 0; i < file->count; i++) {
        strings_free(&file->items[i].words);
    }
    free(file->items);
}
