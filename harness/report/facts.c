#include "report/facts.h"

#include "results/runs.h"
#include "support/memory.h"

#include <stdlib.h>

static bool add_fact(const char *name, const char *before, const char *value, void *context)
{
    (void)before;
    facts *known = context;
    words_take(&known->names, one_line_copy(name));
    words_take(&known->values, one_line_copy(value));
    return true;
}

/* Every run measures them anew, and the first stands for all. */
static void add_ceilings(facts *known, const json_t *ceilings)
{
    for (size_t i = 0; i < json_array_size(ceilings); i++) {
        const char *device = NULL;
        const char *subject = NULL;
        double rate = 0;
        if (json_unpack(json_array_get(ceilings, i), "{s:s, s:s, s:F}", "device", &device, "name",
                        &subject, "rate", &rate) != 0) {
            continue;
        }
        char *name = one_line(format_text("ceilings.%s.%s", device, subject));
        if (record_include(&known->names, name)) {
            words_take(&known->values, format_text("%.4g", rate));
        }
        free(name);
    }
}

facts facts_of(const source *folder)
{
    facts known = {0};
    bool finished = true;
    /* Every fact differs from those of no run at all. */
    runs_differences(NULL, folder->runs, add_fact, &known);
    for (size_t i = 0; i < json_array_size(folder->runs); i++) {
        const json_t *run = json_array_get(folder->runs, i);
        add_ceilings(&known, json_object_get(run, "ceilings"));
        finished &= runs_complete(folder->runs, run);
    }
    add_fact("finished", NULL, finished ? "true" : "false", &known);
    return known;
}

void facts_free(facts *known)
{
    record_free(&known->names);
    record_free(&known->values);
}

sheet facts_sheet(const source *folders, size_t count)
{
    sheet page = {.name = format_text("machine"), .title = format_text("Machine and build")};
    words_take(&page.notes,
               format_text("Ceilings are in multiply-adds, bytes or rounds a second, and on "
                           "the CPU for one thread, except memory-all."));
    sheet_add_heading(&page, "fact", "");
    facts *known = allocate(count, sizeof *known);
    words names = {0};
    for (size_t i = 0; i < count; i++) {
        sheet_add_heading(&page, *folders[i].label ? folders[i].label : "value", "");
        known[i] = facts_of(&folders[i]);
        for (size_t n = 0; n < known[i].names.count; n++) {
            record_include(&names, known[i].names.cells[n]);
        }
    }
    for (size_t n = 0; n < names.count; n++) {
        record_add(&page.body, names.cells[n]);
        for (const facts *own = known; own < known + count; own++) {
            const size_t at = record_find(&own->names, names.cells[n]);
            record_add(&page.body, at < own->names.count ? own->values.cells[at] : "-");
        }
    }
    for (size_t i = 0; i < count; i++) {
        facts_free(&known[i]);
    }
    free(known);
    record_free(&names);
    page.text_columns = count + 1;
    return page;
}
