#include "core/call.h"

#include "core/bytes.h"

#include <inttypes.h>

bool check_range(assay_context *context, const char *name, int64_t value, int64_t least,
                 int64_t most)
{
    return (value >= least && value <= most) ||
           context_fail(context, ASSAY_BAD_ARGUMENT,
                        "%s is %" PRId64 ", but must be from %" PRId64 " to %" PRId64, name, value,
                        least, most);
}

bool check_size(assay_context *context, const char *name, int64_t size, int64_t most)
{
    return check_range(context, name, size, 0, most);
}

bool check_batch_bytes(assay_context *context, double bytes)
{
    return bytes <= MAX_BYTES ||
           context_fail(context, ASSAY_BAD_ARGUMENT, "the batch is larger than any memory");
}

bool check_type(assay_context *context, assay_real type)
{
    return type == ASSAY_F64 || type == ASSAY_F32 ||
           context_fail(context, ASSAY_BAD_ARGUMENT, "the type is neither ASSAY_F64 nor ASSAY_F32");
}

static bool enter_device(call *frame)
{
    assay_context *context = frame->context;
    if (frame->entry == NOT_ENTERED && device_open(context)) {
        frame->entry = device_enter(context);
        context->gpu.capturing = frame->entry != NOT_ENTERED && device_is_capturing(context);
    }
    return frame->entry != NOT_ENTERED;
}

/* The GPU that holds an address, or -1. The driver is asked only if it is loaded already, since
 * loading it takes time that CPU users should not pay. */
static int holder_of(assay_context *context, bool has_driver, const void *address)
{
    return has_driver && address ? device_memory_kind(context, address).gpu : -1;
}

/* A small product takes less time than a search of the methods' names. Both strings are the
 * library's own, so their addresses stand for them. */
static const method *choose(assay_context *context, const char *problem, const char *name)
{
    if (context->latest.problem == problem && context->latest.name == name) {
        return context->latest.method;
    }
    const method *chosen = method_choose(context, problem, name);
    if (chosen && chosen->needs.where == ON_HOST) {
        context->latest.problem = problem;
        context->latest.name = name;
        context->latest.method = chosen;
    }
    return chosen;
}

bool call_begin(call *frame, assay_context *context, const char *problem, const void *first_input)
{
    const bool has_driver = device_driver_is_loaded(context);
    const char *name = context->method;
    if (!name) {
        name = holder_of(context, has_driver, first_input) < 0 ? "cpu" : "cuda";
    }
    const method *chosen = choose(context, problem, name);
    if (!chosen) {
        return false;
    }
    /* Field by field, since clearing the list of outputs would show in a small product's time. */
    frame->context = context;
    frame->kernels = chosen->kernels;
    frame->where = chosen->needs.where;
    frame->entry = NOT_ENTERED;
    frame->has_driver = has_driver;
    frame->copied = false;
    frame->own_statuses = NULL;
    frame->own_status_count = frame->output_count = 0;
    return frame->where == ON_HOST || enter_device(frame);
}

place call_place(call *frame, matrix operand)
{
    assay_context *context = frame->context;
    if (matrix_is_empty(operand)) {
        return frame->where;
    }
    const int holder = holder_of(context, frame->has_driver, operand.data);
    if (holder >= 0 && enter_device(frame) && holder != context->gpu.number) {
        context_fail(context, ASSAY_BAD_ARGUMENT, "an operand is on GPU %d, the context on GPU %d",
                     holder, context->gpu.number);
    }
    const place where = holder < 0 ? ON_HOST : ON_DEVICE;
    if (where != frame->where) {
        device_may_wait(context, "a copy to or from the host");
    }
    return where;
}

bool call_needs_copy(const call *frame, const void *array)
{
    const place where =
        holder_of(frame->context, frame->has_driver, array) < 0 ? ON_HOST : ON_DEVICE;
    return array && where != frame->where;
}

matrix call_operand(call *frame, matrix operand, unsigned use)
{
    assay_context *context = frame->context;
    if (call_place(frame, operand) == frame->where) {
        return operand;
    }
    const matrix copy = workspace_matrix(context, frame->where, operand.rows, operand.width);
    /* The bits that share a row's last byte have to make the round trip. */
    if (use & READS || operand.width % 8 != 0) {
        device_copy(context, copy, operand);
    }
    if (frame->where == ON_HOST) {
        device_wait(context);
    }
    if (use & WRITES) {
        frame->outputs[frame->output_count].original = operand;
        frame->outputs[frame->output_count++].copy = copy;
    }
    frame->copied = true;
    return copy;
}

void *call_results(call *frame, void *results, int64_t bytes)
{
    return results ? call_operand(frame, as_row(results, bytes), WRITES).data : NULL;
}

const void *call_input(call *frame, const void *input, int64_t bytes)
{
    return input ? call_operand(frame, as_row(input, bytes), READS).data : NULL;
}

assay_status *call_statuses(call *frame, assay_status *statuses, int64_t count)
{
    const int64_t bytes = count * (int64_t)sizeof *statuses;
    if (!statuses) {
        frame->own_statuses = statuses = workspace_take(frame->context, ON_HOST, bytes);
        frame->own_status_count = count;
    }
    return call_results(frame, statuses, bytes);
}

static void report_first_status(assay_context *context, const assay_status *statuses, int64_t count)
{
    static const char *const causes[] = {[ASSAY_NO_SOLUTION] = "the system has no solution",
                                         [ASSAY_SINGULAR] = "the matrix is singular",
                                         [ASSAY_NOT_FINITE] =
                                             "the matrix holds a NaN or an infinity"};
    for (int64_t i = 0; i < count && !failed(context); i++) {
        if (statuses[i] != ASSAY_OK && count == 1) {
            context_fail(context, statuses[i], "%s", causes[statuses[i]]);
        } else if (statuses[i] != ASSAY_OK) {
            context_fail(context, statuses[i], "at index %" PRId64 " of the batch, %s", i,
                         causes[statuses[i]]);
        }
    }
}

assay_status call_end(call *frame)
{
    assay_context *context = frame->context;
    for (int i = 0; i < frame->output_count; i++) {
        device_copy(context, frame->outputs[i].original, frame->outputs[i].copy);
    }
    if (frame->copied) {
        device_wait(context);
    }
    if (frame->entry != NOT_ENTERED) {
        context->gpu.capturing = false;
        device_leave(context, frame->entry);
    }
    report_first_status(context, frame->own_statuses, frame->own_status_count);
    workspace_release(context, (workspace_mark){0});
    return context->status;
}
