#include "plan/relabel.h"

#include "support/memory.h"

#include <stdio.h>

typedef struct {
    assay_variant variant;
    const assay_variant *original;
    char name[];
} relabelled;

/* A plug-in may tell its variants apart by their names or addresses, so it is shown its own. */
static assay_result call_original(assay_call *call, assay_result (*function)(assay_call *))
{
    const assay_variant *ours = call->variant;
    call->variant = ((const relabelled *)ours)->original;
    const assay_result result = function ? function(call) : ASSAY_DONE;
    call->variant = ours;
    return result;
}

static assay_result open_original(assay_call *call)
{
    return call_original(call, ((const relabelled *)call->variant)->original->open);
}

static assay_result run_original(assay_call *call)
{
    return call_original(call, ((const relabelled *)call->variant)->original->run);
}

static void close_original(assay_call *call)
{
    call->variant = ((const relabelled *)call->variant)->original;
    if (call->variant->close) {
        call->variant->close(call);
    }
}

static const char *original_declines(const assay_call *call)
{
    assay_call own = *call;
    own.variant = ((const relabelled *)call->variant)->original;
    return own.variant->declines(&own);
}

assay_variant *relabel(const assay_variant *original, const char *label)
{
    const size_t name_bytes = strlen(label) + strlen(original->name) + sizeof "-";
    relabelled *copy = allocate(1, sizeof *copy + name_bytes);
    assay_variant *variant = &copy->variant;
    memcpy(variant, original, original->size < sizeof *variant ? original->size : sizeof *variant);
    snprintf(copy->name, name_bytes, "%s-%s", label, original->name);
    copy->original = original;
    variant->size = sizeof *variant;
    variant->name = copy->name;
    variant->open = open_original;
    variant->run = run_original;
    variant->close = close_original;
    variant->declines = variant->declines ? original_declines : NULL;
    return variant;
}

const assay_variant *unlabelled(const assay_variant *variant)
{
    return variant->run == run_original ? ((const relabelled *)variant)->original : variant;
}
