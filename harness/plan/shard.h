/* Splitting a plan into parts of about equal cost, alike on every machine. */
#pragma once

#include "plan/plan.h"

enum { MAX_SHARDS = 10000 };

typedef struct {
    int index, count;       /* 0 of 1 is the whole plan */
    unsigned long checksum; /* of the whole plan and its split, so all the parts share it */
} shard;

/* Reads "I/N". */
bool shard_parse(shard *part, const char *text, failure *why);

/* As plan_add, but keeps only this part's cases, and fills in its checksum. */
bool shard_plan(shard *part, plan *to, const catalog *known, const char *target,
                const settings *args, failure *why);

/* A guess at a case's seconds, good enough to weigh cases against each other. */
double case_cost(const plan *work, const planned_case *planned);
