#include "report/tables.h"
#include "support/memory.h"

/* Every run measures them anew, and the first stands for all. */
static void add_ceilings(json_t *facts, const json_t *ceilings)
{
    for (size_t i = 0; i < json_array_size(ceilings); i++) {
        const char *device = NULL;
        const char *subject = NULL;
        double rate = 0;
        if (json_unpack(json_array_get(ceilings, i), "{s:s, s:s, s:F}", "device", &device, "name",
                        &subject, "rate", &rate) == 0) {
            AUTO_FREE char *name = format_text("ceilings.%s.%s", device, subject);
            json_object_update_missing_new(facts,
                                           json_pack("{s:o}", name, json_sprintf("%.4g", rate)));
        }
    }
}

json_t *facts_of(const report_folder *folder)
{
    const json_t *runs = folder->stored.runs;
    /* Every fact differs from those of no run at all. */
    json_t *facts = runs_differences(NULL, runs);
    FOR_EACH_MEMBER (name, facts) {
        json_object_set(facts, name, json_object_get(json_object_get(facts, name), "after"));
    }
    for (size_t i = 0; i < json_array_size(runs); i++) {
        add_ceilings(facts, json_object_get(json_array_get(runs, i), "ceilings"));
    }
    json_object_set_new(facts, "finished",
                        json_string(folder->stored.unfinished ? "false" : "true"));
    return facts;
}

report_table facts_table(const report_data *all)
{
    report_table t = {.name = format_text("machine"),
                      .title = format_text("Machine and build"),
                      .text_columns = all->folder_count + 1};
    add_heading(&t, "fact", "");
    json_auto_t *columns = json_array();
    json_auto_t *names = json_object();
    for (size_t f = 0; f < all->folder_count; f++) {
        add_heading(&t, *all->folders[f].label ? all->folders[f].label : "value", "");
        json_array_append_new(columns, facts_of(&all->folders[f]));
        json_object_update(names, json_array_get(columns, f));
    }
    const char *except =
        json_object_get(names, "ceilings.cpu.memory-all") ? ", except memory-all" : "";
    strings_take(&t.notes, format_text("Ceilings are in multiply-adds, bytes or rounds a second, "
                                       "and on the CPU for one thread%s.",
                                       except));
    FOR_EACH_MEMBER (name, names) {
        strings_add(&t.body, name);
        for (size_t f = 0; f < all->folder_count; f++) {
            const json_t *value = json_object_get(json_array_get(columns, f), name);
            strings_add(&t.body, value ? json_string_value(value) : "-");
        }
    }
    return t;
}
