#include "results/parts.h"

#include "plan/shard.h"
#include "support/memory.h"
#include "support/names.h"

#include <stdlib.h>

typedef struct {
    const stored_folder *folder;
    const json_t *run;
    const json_t *checksum;
    json_int_t shard, shards; /* 0 of 0 in a run of the first release */
} part;

typedef struct {
    part *parts; /* one a run */
    size_t count;
} part_list;

static part_list list_parts(const stored_folder *folders, size_t count)
{
    part_list all = {0};
    for (const stored_folder *folder = folders; folder < folders + count; folder++) {
        for (size_t i = 0; i < json_array_size(folder->runs); i++) {
            const json_t *run = json_array_get(folder->runs, i);
            const json_t *planned = json_object_get(run, "plan");
            all.parts = grow(all.parts, all.count, sizeof *all.parts);
            all.parts[all.count++] = (part){folder, run, json_object_get(planned, "checksum"),
                                            json_integer_value(json_object_get(planned, "shard")),
                                            json_integer_value(json_object_get(planned, "shards"))};
        }
    }
    return all;
}

static bool are_siblings(const part *a, const part *b)
{
    return a->shards > 1 && a->shards == b->shards && json_equal(a->checksum, b->checksum);
}

static bool check_pairs(part_list all, failure *why)
{
    for (const part *a = all.parts; a < all.parts + all.count; a++) {
        for (const part *b = a + 1; b < all.parts + all.count; b++) {
            if (a->folder != b->folder && are_siblings(a, b) && a->shard == b->shard) {
                return refuse(why, "%s and %s both hold shard %lld/%lld", a->folder->path,
                              b->folder->path, a->shard, a->shards);
            }
            if (strcmp(run_id_of(a->run), run_id_of(b->run)) == 0) {
                return refuse(why, "%s and %s both hold run %s", a->folder->path, b->folder->path,
                              run_id_of(a->run));
            }
            const char *changed = runs_changed_input(a->run, b->run);
            if (changed) {
                return refuse(why, "%s has changed between the runs in %s and %s", changed,
                              a->folder->path, b->folder->path);
            }
        }
    }
    return true;
}

static void list_missing(name_list *missing, part_list all, const part *example)
{
    bool present[MAX_SHARDS] = {0};
    for (const part *p = all.parts; p < all.parts + all.count; p++) {
        if (are_siblings(p, example) && p->shard >= 0 && p->shard < MAX_SHARDS) {
            present[p->shard] = true;
        }
    }
    for (int i = 0; i < example->shards && i < MAX_SHARDS; i++) {
        if (!present[i]) {
            AUTO_FREE char *name = format_text("%d/%lld", i, example->shards);
            name_list_add(missing, name);
        }
    }
}

/* Several sharded sweeps may be joined, but only if each has all its shards. */
static bool find_missing(name_list *missing, part_list all, failure *why)
{
    const part *lacking = NULL;
    for (const part *p = all.parts; !lacking && p < all.parts + all.count; p++) {
        if (p->shards > 1 && (p == all.parts || !are_siblings(p, p - 1))) {
            list_missing(missing, all, p);
            lacking = *missing->text ? p : NULL;
        }
    }
    for (const part *p = all.parts; lacking && p < all.parts + all.count; p++) {
        if (p->shards > 1 && !are_siblings(p, lacking)) {
            return refuse(why, "%s and %s are shards of different plans", lacking->folder->path,
                          p->folder->path);
        }
    }
    return true;
}

static void list_unfinished(name_list *unfinished, part_list all)
{
    const part *named = NULL;
    for (const part *p = all.parts; p < all.parts + all.count; p++) {
        const bool known = named && named->folder == p->folder && named->shard == p->shard;
        if (!known && !runs_complete(p->folder->runs, p->run)) {
            AUTO_FREE char *name = p->shards > 1 ? format_text("shard %lld/%lld in %s", p->shard,
                                                               p->shards, p->folder->path)
                                                 : format_text("%s", p->folder->path);
            name_list_add(unfinished, name);
            named = p;
        }
    }
}

static bool accept_gaps(const char *missing, const char *unfinished, bool partial, failure *why)
{
    if (!*missing && !*unfinished) {
        return true;
    }
    refuse(why, "%s%s%s%s%s%s", *missing ? "missing shards: " : "", missing,
           *missing && *unfinished ? "; " : "", *unfinished ? "unfinished: " : "", unfinished,
           partial ? "" : "; complete them with 'sweep --resume', or merge with --partial");
    if (partial) {
        fprintf(stderr, "assay: %s\n", why->message);
    }
    return partial;
}

bool parts_check(const stored_folder *folders, size_t count, bool partial, failure *why)
{
    const part_list all = list_parts(folders, count);
    name_list missing = {0};
    name_list unfinished = {0};
    list_unfinished(&unfinished, all);
    const bool fine = check_pairs(all, why) && find_missing(&missing, all, why);
    free(all.parts);
    return fine && accept_gaps(missing.text, unfinished.text, partial, why);
}
