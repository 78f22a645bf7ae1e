/* An erasure code: spreads a message over five packets, and gets it back from the last three.
 *
 * Usage: gf256 [METHOD]     such as cpu or cuda
 */
#include <assay/gf256.h>

#include <stdio.h>
#include <string.h>

enum { SENT = 5, NEEDED = 3, BYTES = 8 };

static assay_gf256_matrix view(uint8_t *data, int64_t rows, int64_t cols)
{
    return (assay_gf256_matrix){data, rows, cols, .stride = cols};
}

static assay_status send_and_recover(assay_context *context, uint8_t *recovered, uint8_t *message)
{
    /* Rows of powers 1, x, x², of which any three are independent. */
    uint8_t code[SENT][NEEDED] = {{1, 1, 1}, {1, 2, 4}, {1, 3, 5}, {1, 4, 16}, {1, 5, 17}};
    uint8_t packets[SENT][BYTES];
    const assay_status status =
        assay_gf256_mul(context, view(packets[0], SENT, BYTES), view(code[0], SENT, NEEDED),
                        view(message, NEEDED, BYTES), 0);
    const int lost = SENT - NEEDED;
    return status ? status
                  : assay_gf256_solve(context, view(recovered, NEEDED, BYTES), NULL,
                                      view(code[lost], NEEDED, NEEDED),
                                      view(packets[lost], NEEDED, BYTES), 1);
}

int main(int argc, char **argv)
{
    assay_context *context = assay_context_create();
    if (!context) {
        return ASSAY_OUT_OF_MEMORY;
    }
    uint8_t message[NEEDED * BYTES] = "any three packets do";
    uint8_t recovered[NEEDED * BYTES] = "";
    assay_status status = assay_context_set_method(context, argc > 1 ? argv[1] : NULL);
    status = status ? status : send_and_recover(context, recovered, message);
    if (status) {
        fprintf(stderr, "%s\n", assay_context_message(context));
    }
    assay_context_destroy(context);
    if (status) {
        return (int)status;
    }

    printf("%.*s\n", (int)sizeof recovered, (const char *)recovered);
    return memcmp(recovered, message, sizeof message) != 0;
}
