/* The frame of a public call: choose the method, bring the operands to where it runs, and at the
 * end send the results back. */
#pragma once

#include "core/device.h"
#include "core/method.h"

/* How a call uses an operand, to be combined with |. */
enum { READS = 1, WRITES = 2 };

enum { CALL_MAX_OUTPUTS = 8 };

/* Far more than any machine has, and small enough that no count of bits or results overflows. */
#define MAX_BYTES 0x1p52

typedef struct {
    assay_context *context;
    const void *kernels;
    place where;
    device_entry entry;
    bool has_driver; /* without which no operand is on a GPU */
    bool copied;
    const assay_status *own_statuses;
    int64_t own_status_count;
    int output_count;
    struct {
        matrix original, copy;
    } outputs[CALL_MAX_OUTPUTS];
} call;

/* These refuse a bad argument: a value outside its range, which for a size starts at 0, a batch of
 * more than MAX_BYTES, and an unknown type. */
bool check_range(assay_context *context, const char *name, int64_t value, int64_t least,
                 int64_t most);
bool check_size(assay_context *context, const char *name, int64_t size, int64_t most);
bool check_batch_bytes(assay_context *context, double bytes);
bool check_type(assay_context *context, assay_real type);

/* If this fails, the call is over and there is no call_end. */
bool call_begin(call *frame, assay_context *context, const char *problem, const void *first_input);

/* Where an operand lies. An empty one is where the method runs. */
place call_place(call *frame, matrix operand);

/* Whether an array, which may be NULL, is not where the method runs. */
bool call_needs_copy(const call *frame, const void *array);

/* The operand itself if it is where the method runs, else a copy. */
matrix call_operand(call *frame, matrix operand, unsigned use);

/* The same for an array of results, which may be NULL. */
void *call_results(call *frame, void *results, int64_t bytes);

/* And for an array that is only read. */
const void *call_input(call *frame, const void *input, int64_t bytes);

/* A status for each matrix of a batch. If the caller gave no array, call_end reports the first that
 * is not ASSAY_OK as the call's own. */
assay_status *call_statuses(call *frame, assay_status *statuses, int64_t count);

assay_status call_end(call *frame);
