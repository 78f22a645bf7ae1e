/* What a manifest says of the machine and the build, as a flat list. */
#pragma once

#include "report/sheet.h"
#include "report/source.h"

typedef struct {
    words names;  /* such as "gpu.name", "libraries.flint" and "ceilings.cuda.memory" */
    words values; /* where the folder's runs differ, each distinct one, with " and " between */
} facts;

facts facts_of(const source *folder);

void facts_free(facts *known);

/* A column for each folder. */
sheet facts_sheet(const source *folders, size_t count);
