/* Hashes a batch of two inputs as Lyra2REv3 does, each with itself as the salt.
 *
 * Usage: lyra2 [METHOD]     such as cpu or cuda
 */
#include <assay/lyra2.h>

#include <stdio.h>
#include <string.h>

enum { BATCH = 2, BYTES = 32 };

static const char *const known[BATCH] = {
    "fa0e2103da3cddea0d467085bbd1907e1039e34a81b1eae9c2951b899dfb378c",
    "4e0472573346c22d1cf566f68971e839a82799e37273421be0b09103690eacc6",
};

int main(int argc, char **argv)
{
    uint8_t inputs[BATCH][BYTES] = {{0}};
    memset(inputs[1], 0xFF, BYTES);
    const assay_strings strings = {inputs, .length = BYTES, .stride = BYTES};
    const assay_lyra2_parameters v3 = {ASSAY_LYRA2_V3, .time = 1, .rows = 4, .cols = 4,
                                       .length = BYTES};

    assay_context *context = assay_context_create();
    if (!context) {
        return ASSAY_OUT_OF_MEMORY;
    }
    uint8_t digests[BATCH][BYTES] = {{0}};
    assay_status status = assay_context_set_method(context, argc > 1 ? argv[1] : NULL);
    status = status ? status : assay_lyra2(context, digests, strings, strings, BATCH, v3);
    if (status) {
        fprintf(stderr, "%s\n", assay_context_message(context));
    }
    assay_context_destroy(context);
    if (status) {
        return (int)status;
    }

    int wrong = 0;
    for (int i = 0; i < BATCH; i++) {
        char hex[2 * BYTES + 1];
        for (size_t byte = 0; byte < BYTES; byte++) {
            snprintf(hex + 2 * byte, 3, "%02x", digests[i][byte]);
        }
        puts(hex);
        wrong |= strcmp(hex, known[i]) != 0;
    }
    return wrong;
}
