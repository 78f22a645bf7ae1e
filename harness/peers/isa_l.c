/* ISA-L's erasure codes as products over GF(256), on one thread: A holds the coefficients, and the
 * rows of B and C are the blocks. Its tables are made inside the time, as the library's own are. */
#include "problems/field_mul/mul.h"

/* The calls for one instruction set are deprecated, but nothing else holds it to AVX2. */
#pragma GCC diagnostic ignored "-Wdeprecated-declarations"

#include <isa-l/erasure_code.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>

enum {
    POLYNOMIAL = 0x11D,
    TABLE_BYTES = 32,         /* for each coefficient */
    ROWS_A_PASS = 6,          /* of C; for more, ISA-L reads B again */
    STRIPE_BYTES = 1 << 16,   /* of B and C together, so that later passes find them in cache */
    LEAST_STRIPE_COLS = 1024, /* shorter calls would spend their time starting */
};

typedef struct {
    void (*make_tables)(int k, int rows, uint8_t *coefficients, uint8_t *tables);
    void (*encode)(int length, int k, int rows, uint8_t *tables, uint8_t **data, uint8_t **coding);
    void (*update)(int length, int k, int rows, int index, uint8_t *tables, uint8_t *data,
                   uint8_t **coding);
} instruction_set;

typedef struct {
    instruction_set calls;
    uint8_t *coefficients, *tables;
    uint8_t **data, **coding; /* the rows of a stripe of B and of C */
} encoder;

static const char *objection(const assay_call *call)
{
    const assay_array *a = &call->arrays[MUL_A];
    if (assay_case_value(call->of, "poly").integer != POLYNOMIAL) {
        return "the library has only the polynomial 0x11D";
    }
    if (mul_op_of(call->of) == OP_MUL_BT) {
        return "the library has no transpose";
    }
    if (a->rows == 0 || a->cols == 0) {
        return "the library needs at least one coefficient";
    }
    return a->rows * a->cols > INT_MAX / TABLE_BYTES ? "the library's tables have 32-bit offsets"
                                                     : NULL;
}

static assay_result refuse(assay_call *call, assay_result result, const char *reason)
{
    snprintf(call->note, sizeof call->note, "%s", reason);
    return result;
}

static void close_encoder(assay_call *call)
{
    encoder *e = call->state;
    if (e) {
        free(e->coefficients);
        free(e->tables);
        free(e->data);
        free(e->coding);
        free(e);
    }
}

static assay_result open_encoder(assay_call *call, instruction_set calls)
{
    enum { CACHE_LINE = 64 };
    const char *reason = objection(call);
    if (reason) {
        return refuse(call, ASSAY_DECLINED, reason);
    }
    const size_t m = (size_t)call->arrays[MUL_A].rows;
    const size_t k = (size_t)call->arrays[MUL_A].cols;
    const size_t table_bytes = (m * k * TABLE_BYTES / CACHE_LINE + 1) * CACHE_LINE;
    encoder *e = call->state = malloc(sizeof *e);
    if (e) {
        *e = (encoder){calls, malloc(m * k), aligned_alloc(CACHE_LINE, table_bytes),
                       calloc(k, sizeof(uint8_t *)), calloc(m, sizeof(uint8_t *))};
    }
    if (!e || !e->coefficients || !e->tables || !e->data || !e->coding) {
        close_encoder(call);
        return refuse(call, ASSAY_NO_MEMORY, "no memory for the library's tables");
    }
    call->workspace_bytes = m * k + table_bytes + (m + k) * sizeof(uint8_t *);
    return ASSAY_DONE;
}

static assay_result open_fastest(assay_call *call)
{
    return open_encoder(call,
                        (instruction_set){ec_init_tables, ec_encode_data, ec_encode_data_update});
}

static assay_result open_avx2(assay_call *call)
{
#ifdef __x86_64__
    if (__builtin_cpu_supports("avx2")) {
        return open_encoder(
            call, (instruction_set){PLAIN_TABLES, ec_encode_data_avx2, ec_encode_data_update_avx2});
    }
#endif
    return refuse(call, ASSAY_DECLINED, "needs a CPU with AVX2");
}

static void point_at_rows(uint8_t **rows, const assay_array *array, int64_t col)
{
    for (int64_t row = 0; row < array->rows; row++) {
        rows[row] = (uint8_t *)array->data + row * array->stride + col;
    }
}

/* A product that takes one pass goes in one call. */
static int64_t stripe_cols(int m, int k, int64_t n, bool adds)
{
    const int64_t cols = STRIPE_BYTES / (m + k) / LEAST_STRIPE_COLS * LEAST_STRIPE_COLS;
    return m <= ROWS_A_PASS && !adds ? n : cols ? cols : LEAST_STRIPE_COLS;
}

static assay_result multiply(assay_call *call)
{
    const encoder *e = call->state;
    const assay_array *a = &call->arrays[MUL_A];
    const int m = (int)a->rows;
    const int k = (int)a->cols;
    const int64_t n = call->arrays[MUL_C].cols;
    const bool adds = mul_op_of(call->of) == OP_ADDMUL;
    for (int64_t row = 0; row < m; row++) {
        memcpy(e->coefficients + row * k, (const uint8_t *)a->data + row * a->stride, (size_t)k);
    }
    e->calls.make_tables(k, m, e->coefficients, e->tables);
    const int64_t step = stripe_cols(m, k, n, adds);
    for (int64_t col = 0; col < n; col += step) {
        const int length = (int)(n - col < step ? n - col : step);
        point_at_rows(e->data, &call->arrays[MUL_B], col);
        point_at_rows(e->coding, &call->arrays[MUL_C], col);
        if (adds) {
            for (int i = 0; i < k; i++) {
                e->calls.update(length, k, m, i, e->tables, e->data[i], e->coding);
            }
        } else {
            e->calls.encode(length, k, m, e->tables, e->data, e->coding);
        }
    }
    return ASSAY_DONE;
}

/* Each coefficient costs a table, and rows shorter than a vector may be taken a byte at a time. */
static double estimate(const assay_case *test_case)
{
    const double table_seconds = 1e-8;
    const double byte_seconds = 2e-9;
    const double vector_byte_seconds = 4e-11;
    const double n = assay_case_value(test_case, "n").real;
    return assay_case_value(test_case, "m").real * assay_case_value(test_case, "k").real *
           (table_seconds + n * (n < 64 ? byte_seconds : vector_byte_seconds));
}

static const assay_variant variants[] = {
    {sizeof(assay_variant), "isa-l", "gf256-mul", ASSAY_ROLE_PEER, .open = open_fastest,
     .run = multiply, .close = close_encoder, .estimate = estimate},
    {sizeof(assay_variant), "isa-l-avx2", "gf256-mul", ASSAY_ROLE_PEER, .open = open_avx2,
     .run = multiply, .close = close_encoder, .estimate = estimate},
    {0},
};

const assay_module assay_plugin = {sizeof(assay_module), ASSAY_PLUGIN_VERSION, "isa-l",
                                   PEER_RELEASE, .variants = variants};
