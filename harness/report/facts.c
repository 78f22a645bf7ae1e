#include "report/facts.h"

#include "support/memory.h"

#include <jansson.h>
#include <stdlib.h>

static const char *const GROUPS[] = {"gpu", "cpu", "libraries", "build", NULL};

typedef struct {
    words names;
    words *values; /* the distinct ones of each name */
} gathering;

/* Takes over `name`. */
static void add_fact(gathering *all, char *name, const json_t *value)
{
    char *text = json_is_string(value)
                     ? format_text("%s", json_string_value(value))
                     : json_dumps(value, JSON_ENCODE_ANY | JSON_REAL_PRECISION(4));
    if (text) {
        const size_t known = all->names.count;
        const size_t at = words_include(&all->names, one_line(name));
        if (at == known) {
            all->values = grow(all->values, known, sizeof *all->values);
            all->values[at] = (words){0};
        }
        words_include(&all->values[at], one_line(text));
    }
    free(text);
    free(name);
}

static void add_run(gathering *all, const json_t *run)
{
    for (const char *const *group = GROUPS; *group; group++) {
        const char *key = NULL;
        json_t *value = NULL;
        json_object_foreach(json_object_get(run, *group), key, value)
        {
            add_fact(all, format_text("%s.%s", *group, key), value);
        }
    }
    const json_t *ceilings = json_object_get(run, "ceilings");
    for (size_t i = 0; i < json_array_size(ceilings); i++) {
        json_t *ceiling = json_array_get(ceilings, i);
        const char *device = NULL;
        const char *name = NULL;
        if (json_unpack(ceiling, "{s:s, s:s}", "device", &device, "name", &name) == 0) {
            add_fact(all, format_text("ceilings.%s.%s", device, name),
                     json_object_get(ceiling, "rate"));
        }
    }
}

facts facts_of(const source *folder)
{
    gathering all = {0};
    for (size_t i = 0; i < json_array_size(folder->runs); i++) {
        add_run(&all, json_array_get(folder->runs, i));
    }
    facts known = {.names = all.names};
    for (size_t i = 0; i < all.names.count; i++) {
        words_take(&known.values, words_join(&all.values[i], " or "));
        words_free(&all.values[i]);
    }
    free(all.values);
    return known;
}

void facts_free(facts *known)
{
    words_free(&known->names);
    words_free(&known->values);
}

sheet facts_sheet(const source *folders, size_t count)
{
    sheet page = {.name = format_text("machine"), .title = format_text("Machine and build")};
    words_take(&page.notes, format_text("Ceilings are in multiply-adds or bytes a second, and on "
                                        "the CPU for one thread."));
    sheet_add_heading(&page, "fact", "");
    facts *known = allocate(count, sizeof *known);
    words names = {0};
    for (size_t i = 0; i < count; i++) {
        sheet_add_heading(&page, *folders[i].label ? folders[i].label : "value", "");
        known[i] = facts_of(&folders[i]);
        for (size_t n = 0; n < known[i].names.count; n++) {
            words_include(&names, known[i].names.items[n]);
        }
    }
    for (size_t n = 0; n < names.count; n++) {
        words_take(&page.cells, format_text("%s", names.items[n]));
        for (const facts *own = known; own < known + count; own++) {
            const size_t at = words_find(&own->names, names.items[n]);
            words_take(&page.cells,
                       format_text("%s", at < own->names.count ? own->values.items[at] : "-"));
        }
    }
    for (size_t i = 0; i < count; i++) {
        facts_free(&known[i]);
    }
    free(known);
    words_free(&names);
    page.text_columns = count + 1;
    return page;
}
