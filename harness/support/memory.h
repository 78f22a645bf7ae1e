/* Allocation for bookkeeping. Running out ends the program with EXIT_MACHINE_LACKS, so anything as
 * large as a matrix is first held against `memory_total`. All of it is released with free(). */
#pragma once

#include <stddef.h>

/* Before a declaration: when the variable leaves its scope, the function is given its address. For
 * a pointer, AUTO_FREE frees what it points to. */
#define CLEANUP(function) __attribute__((cleanup(function)))
#define AUTO_FREE CLEANUP(free_pointee)
void free_pointee(const void *address_of_pointer);

/* `count` zeroed items. Never NULL, even for a count of 0. */
void *allocate(size_t count, size_t item_size) __attribute__((returns_nonnull));

/* Makes room for one more item in an array that holds `count` and grew only through this call. */
void *grow(void *items, size_t count, size_t item_size) __attribute__((returns_nonnull));

char *format_text(const char *format, ...) __attribute__((format(printf, 1, 2), returns_nonnull));

/* Frees `text`, and returns it with more at its end. */
char *extend_text(char *text, const char *format, ...)
    __attribute__((format(printf, 2, 3), returns_nonnull));

/* The same for one or more texts and then NULL, without the cost of a format. `text` may be NULL.
 */
char *append_texts(char *text, ...) __attribute__((sentinel, returns_nonnull));
