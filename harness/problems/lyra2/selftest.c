/* Wrong Lyra2 kernels.
 *
 * A batch is sampled only if hashing it all takes long. So the kernels for that check want
 * passwords of one byte and a shared salt, which leave just 256 digests to work out.
 */
#include "problems/builtin.h"
#include "problems/common/spoil.h"
#include "problems/lyra2/lyra2.h"
#include "support/memory.h"

enum {
    POSITION_OF_V2 = 1, /* among the values of the axis `version` */
    PASSWORDS = 256,
    UNSAMPLED_HASH = 12345, /* so that only the search for suspect digests finds it */
};

typedef enum { NO_MISTAKE, NARROW_INDEX, SKIPS_ONE } mistake;

static assay_result version_2(assay_call *call)
{
    return solve_with(call, "version", POSITION_OF_V2);
}

static assay_result hash_every_password(assay_call *call, uint8_t *table)
{
    uint8_t passwords[PASSWORDS];
    for (int i = 0; i < PASSWORDS; i++) {
        passwords[i] = (uint8_t)i;
    }
    const assay_array *asked = call->arrays;
    assay_array arrays[ASSAY_MAX_ARRAYS];
    memcpy(arrays, asked, sizeof arrays);
    arrays[LYRA2_PASSWORDS].rows = arrays[LYRA2_DIGESTS].rows = PASSWORDS;
    arrays[LYRA2_PASSWORDS].data = passwords;
    arrays[LYRA2_DIGESTS].data = table;
    call->arrays = arrays;
    const assay_result result = solve_rightly(call);
    call->arrays = asked;
    return result;
}

static assay_result by_table(assay_call *call)
{
    const mistake made = (mistake)selftest_mistake(call);
    const uint8_t *passwords = call->arrays[LYRA2_PASSWORDS].data;
    const assay_array *digests = &call->arrays[LYRA2_DIGESTS];
    AUTO_FREE uint8_t *table = allocate(PASSWORDS, (size_t)digests->stride);
    const assay_result result = hash_every_password(call, table);
    for (int64_t i = 0; i < digests->rows; i++) {
        const uint8_t password = passwords[made == NARROW_INDEX ? (uint16_t)i : i];
        if (made != SKIPS_ONE || i != UNSAMPLED_HASH) {
            memcpy((uint8_t *)digests->data + i * digests->stride,
                   table + password * digests->stride, (size_t)digests->cols);
        }
    }
    return result;
}

/* clang-format off */
const selftest_case lyra2_selftest[] = {
    {"batch=100", .kernels = {
        HONEST(NAMED("cpu"), "reference"),
        FAILS(KERNEL(version_2), "is version 2, posing as 3", "reference", "digests[0] from byte 0")}},
    {"batch=80000 input_bytes=1 salt=shared salt_bytes=60000 cols=160", .kernels = {
        HONEST(KERNEL(by_table), "sample"),
        FAILS(MISTAKE("narrow_index", by_table, NARROW_INDEX),
              "counts its inputs in 16 bits", "sample", "digests[65536]"),
        FAILS(MISTAKE("skips_one", by_table, SKIPS_ONE),
              "leaves one digest unwritten", "sample", "digests[12345]")}},
    {0},
};
/* clang-format on */
