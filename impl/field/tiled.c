/* Products on the GPU of operands in host memory, which need not fit on the GPU.
 *
 * The product is cut into parts, which are taken along k, then m, then n. An operand on the host
 * has two buffers on the GPU for its tiles, and a tile stays for as long as the parts need it.
 * While one part is multiplied, the side stream takes out the C of the part before and brings in
 * the part after.
 */
#include "field/tiled.h"

#include "core/device.h"
#include "core/transfer.h"
#include "field/product.h"

enum {
    /* Only the first part's input and the last one's result travel with the GPU idle. But each part
     * packs the operand that stays anew. */
    PIPELINE_PARTS = 8,
    MIN_PART_BYTES = 8 << 20,
    /* The buffers leave the rest of the memory to the kernels. */
    BUFFER_SHARE = 2,
    /* A product that needs less than this takes it for granted that the GPU has it. */
    SURELY_FREE_BYTES = 64 << 20,
};

typedef struct {
    uint8_t *buffers[2];
    int turn;
    matrix host, device; /* the tile that is in buffers[turn] */
} streamed_operand;

typedef struct {
    const algebra *with;
    product whole;
    const place *places;
    int64_t row_alignment;
    product_size size, part;
    streamed_operand operands[OPERANDS];
} pipeline;

static matrix *operand_of(product *job, int operand)
{
    return operand == OPERAND_A ? &job->a : operand == OPERAND_B ? &job->b : &job->c;
}

/* Of one tile of an operand; 0 if the operand is on the GPU already. */
static int64_t tile_bytes(const pipeline *line, int operand)
{
    product first =
        product_part(&line->whole, (product_size){0}, line->part, line->with->field->bits);
    const matrix tile = *operand_of(&first, operand);
    const matrix copy = transfer_shape(tile.rows, tile.width, line->row_alignment);
    return line->places[operand] == ON_HOST ? copy.rows * copy.stride : 0;
}

static int64_t part_bytes(const pipeline *line)
{
    return tile_bytes(line, OPERAND_A) + tile_bytes(line, OPERAND_B) + tile_bytes(line, OPERAND_C);
}

static int64_t *longest_side(product_size *size)
{
    return size->m >= larger(size->k, size->n) ? &size->m
           : size->n >= size->k                ? &size->n
                                               : &size->k;
}

static void choose_parts(pipeline *line)
{
    line->part = line->size;
    int64_t *side = longest_side(&line->part);
    const int64_t parts = larger(smaller(part_bytes(line) / MIN_PART_BYTES, PIPELINE_PARTS), 1);
    *side = smaller(*side, round_up(divide_up(*side, parts), PART_GRANULE));
    const int64_t allowed = workspace_available(line->with->context) / BUFFER_SHARE;
    while (2 * part_bytes(line) > allowed && *(side = longest_side(&line->part)) > PART_GRANULE) {
        *side = round_up(divide_up(*side, 2), PART_GRANULE);
    }
}

static void take_buffers(pipeline *line)
{
    const product_size size = line->size;
    const product_size part = line->part;
    const bool cut[OPERANDS] = {[OPERAND_A] = part.m < size.m || part.k < size.k,
                                [OPERAND_B] = part.k < size.k || part.n < size.n,
                                [OPERAND_C] = part.m < size.m || part.n < size.n};
    for (int i = 0; i < OPERANDS; i++) {
        uint8_t **buffers = line->operands[i].buffers;
        if (line->places[i] == ON_HOST) {
            buffers[0] = workspace_take(line->with->context, ON_DEVICE, tile_bytes(line, i));
            buffers[1] = cut[i]
                             ? workspace_take(line->with->context, ON_DEVICE, tile_bytes(line, i))
                             : buffers[0];
        }
    }
}

/* The same part with its operands on the GPU, where they are sent unless they are there. */
static product bring_part(pipeline *line, product part)
{
    for (int i = 0; i < OPERANDS; i++) {
        streamed_operand *streamed = &line->operands[i];
        matrix *tile = operand_of(&part, i);
        if (line->places[i] == ON_DEVICE || matrix_is_empty(*tile)) {
            continue;
        }
        if (tile->data != streamed->host.data) {
            streamed->turn ^= 1;
            streamed->host = *tile;
            streamed->device = transfer_shape(tile->rows, tile->width, line->row_alignment);
            streamed->device.data = streamed->buffers[streamed->turn];
            if (i != OPERAND_C || part.add) {
                transfer_to_device(line->with->context, streamed->device, *tile);
            }
        }
        *tile = streamed->device;
    }
    return part;
}

/* Once the part before has been multiplied, its buffers are free, and its C may be final. */
static void finish_part(assay_context *context, streamed_operand c, bool c_is_final)
{
    device_follow(context, EVENT_PART);
    if (c_is_final && c.host.data) {
        transfer_to_host(context, c.host, c.device);
    }
}

static void multiply_parts(pipeline *line)
{
    assay_context *context = line->with->context;
    const product_size counts = {divide_up(line->size.m, line->part.m),
                                 line->size.k ? divide_up(line->size.k, line->part.k) : 1,
                                 divide_up(line->size.n, line->part.n)};
    /* The host reads the operands itself, and earlier work on the stream may be writing them. */
    device_wait(context);
    device_fork(context);
    for (int64_t i = 0; i < counts.m * counts.k * counts.n && !failed(context); i++) {
        const product_size origin = {i / counts.k % counts.m * line->part.m,
                                     i % counts.k * line->part.k,
                                     i / counts.k / counts.m * line->part.n};
        const streamed_operand c_before = line->operands[OPERAND_C];
        const product part = bring_part(
            line, product_part(&line->whole, origin, line->part, line->with->field->bits));
        device_switch_stream(context);
        device_join(context);
        device_record(context, EVENT_PART);
        algebra_multiply(line->with, part);
        device_switch_stream(context);
        finish_part(context, c_before, origin.k == 0);
    }
    device_switch_stream(context);
    device_record(context, EVENT_PART);
    device_switch_stream(context);
    finish_part(context, line->operands[OPERAND_C], true);
    device_wait(context);
    device_switch_stream(context);
}

void multiply_in_tiles(const algebra *with, product job, const place places[OPERANDS])
{
    assay_context *context = with->context;
    const int bits = with->field->bits;
    const product_size size = size_of_product(&job, bits);
    pipeline line = {with,         job,         places, bits == 1 ? sizeof(uint64_t) : 1,
                     .size = size, .part = size};
    if (failed(context) || matrix_is_empty(job.c)) {
        return;
    }
    if (part_bytes(&line) == 0) {
        algebra_multiply(with, job);
        return;
    }
    /* Where the GPU's memory could run short, that is the limit. */
    enum { MOST_WORKSPACE_AN_OPERAND = 6 };
    const size_t callers_limit = context->workspace.device_limit;
    const size_t most = MOST_WORKSPACE_AN_OPERAND * (size_t)part_bytes(&line);
    if (most > SURELY_FREE_BYTES) {
        const size_t available =
            (context->workspace.bytes[ON_DEVICE] + device_free_bytes(context)) / 10 * 9;
        if (available < (callers_limit ? callers_limit : most)) {
            context->workspace.device_limit = available;
        }
    }
    choose_parts(&line);
    take_buffers(&line);
    multiply_parts(&line);
    context->workspace.device_limit = callers_limit;
}
