#include "report/tables.h"

#include "report/format.h"

#include <stdlib.h>

void add_heading(report_table *to, const char *name, const char *threads)
{
    strings_add(&to->headings, name);
    strings_take(&to->subheadings, format_threads(threads));
}

void report_table_free(report_table *t)
{
    free(t->name);
    free(t->title);
    free(t->is_bold);
    strings_free(&t->captions);
    strings_free(&t->headings);
    strings_free(&t->subheadings);
    strings_free(&t->body);
    strings_free(&t->notes);
}
