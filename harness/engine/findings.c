#include "engine/findings.h"

#include "support/memory.h"
#include "support/prefix.h"
#include "support/string_list.h"

#include <assay/plugin.h>
#include <regex.h>
#include <stdio.h>

static const char *const PREAMBLES[] = {"COMPUTE-SANITIZER", "Thread ", "---", NULL};

static const char *const LIMITS[] = {"Unrecognised instruction",
                                     "Internal Sanitizer Error",
                                     "not supported",
                                     "Unable to",
                                     "Failed to",
                                     NULL};

/* Frames of the tools, the C library and CUDA's headers. */
static const char *const FOREIGN_FRAMES[] = {
    "vg_replace", "vgpreload", "hg_intercepts", "sysdeps/",           "libsanitizer",
    "libasan",    "/libc.so",  "_intrinsics.h", "device_functions.h", NULL};

/* How the second party to a fault is announced, and what the note says of it. */
static const char *const SECOND_PLACES[][2] = {
    {"and Read access", "and a read"},
    {"and Write access", "and a write"},
    {"conflicts with a previous read", "and a read"},
    {"conflicts with a previous write", "and a write"},
    {"value was created", "from memory that was set aside"},
};

/* exact.c passes the outputs to `write`, whose buffer Valgrind checks. */
static const char UNDEFINED_OUTPUT[] = "Syscall param write(buf) points to uninitialised";

static bool has_any(const char *line, const char *const *parts)
{
    while (*parts && !strstr(line, *parts)) {
        parts++;
    }
    return *parts;
}

/* From the first headline on, without the tools' prefix. AddressSanitizer's frames have none. */
static string_list report_lines(const char *log)
{
    string_list lines = {0};
    AUTO_FREE char *copy = format_text("%s", log);
    for (char *rest = copy; rest;) {
        const char *line = strsep(&rest, "\n");
        const bool is_marked = strncmp(line, "==", 2) == 0;
        line += is_marked ? strspn(line, "=0123456789") : 0;
        line += is_marked && *line == ' ';
        bool is_headline = is_marked && *line && *line != ' ';
        for (const char *const *start = PREAMBLES; *start; start++) {
            is_headline &= !starts_with(line, *start);
        }
        if (is_headline || lines.count > 0) {
            strings_add(&lines, line);
        }
    }
    return lines;
}

/* The pattern's second group, in the first frame that has it; else NULL. */
static char *find_in_frames(char *const *lines, const char *pattern)
{
    regex_t compiled;
    regmatch_t groups[3];
    char *found = NULL;
    regcomp(&compiled, pattern, REG_EXTENDED);
    for (; *lines && **lines && !found; lines++) {
        if (!has_any(*lines, FOREIGN_FRAMES) && regexec(&compiled, *lines, 3, groups, 0) == 0) {
            found =
                format_text("%.*s", groups[2].rm_eo - groups[2].rm_so, *lines + groups[2].rm_so);
        }
    }
    regfree(&compiled);
    return found;
}

/* Adds the source line, or for code without debugging information the function. */
static char *with_place(char *text, char *const *lines)
{
    AUTO_FREE char *source = find_in_frames(lines, "([ (/])([^ (/]+\\.[A-Za-z0-9]+:[0-9]+)");
    AUTO_FREE char *function =
        source ? NULL
               : find_in_frames(
                     lines, "( at| 0x[0-9A-F]+:| 0x[0-9a-f]+ in) ([A-Za-z_][^(+<]*[^(+< ]) ?[(+<]");
    return source     ? extend_text(text, " at %s", source)
           : function ? extend_text(text, " in %s", function)
                      : text;
}

static char *with_second_place(char *text, char *const *lines)
{
    for (; *lines; lines++) {
        for (size_t i = 0; i < sizeof SECOND_PLACES / sizeof *SECOND_PLACES; i++) {
            if (strstr(*lines, SECOND_PLACES[i][0])) {
                return with_place(extend_text(text, ", %s", SECOND_PLACES[i][1]), lines);
            }
        }
    }
    return text;
}

/* Without its severity, and without addresses, which differ from run to run. */
static char *tidy_headline(const char *line)
{
    static const char *const severities[] = {"ERROR: ", "Error: ", "Warning: "};
    static const char *const ends[] = {" at ", " on address", " on unknown address"};
    for (size_t i = 0; i < sizeof severities / sizeof *severities; i++) {
        const size_t length = strlen(severities[i]);
        line += strncmp(line, severities[i], length) == 0 ? length : 0;
    }
    char *text = format_text("%s", line);
    for (size_t i = 0; i < sizeof ends / sizeof *ends; i++) {
        char *end = strstr(text, ends[i]);
        text[end ? (size_t)(end - text) : strlen(text)] = '\0';
    }
    return text;
}

finding_kind findings_read(char *note, const char *log)
{
    CLEANUP(strings_free) string_list lines = report_lines(log);
    if (lines.count == 0) {
        return FINDING_NONE;
    }
    const char *headline = lines.items[0];
    char *first = strstr(headline, UNDEFINED_OUTPUT)
                      ? format_text("The outputs have uninitialised values")
                      : with_place(tidy_headline(headline), lines.items);
    AUTO_FREE char *text = with_second_place(first, lines.items);
    snprintf(note, ASSAY_NOTE_SIZE, "%s", text);
    return has_any(headline, LIMITS) ? FINDING_LIMIT : FINDING_FAULT;
}
