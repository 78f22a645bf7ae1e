/* Lyra2 digests of one password, or of a file of them.
 *
 * A case has one length of password, so each length in a file makes a batch of its own.
 */
#include "formats/hex_lines.h"
#include "formats/matrix_file.h"
#include "problems/builtin.h"
#include "problems/lyra2/lyra2.h"
#include "support/memory.h"
#include "support/memory_limit.h"

#include <stdlib.h>

typedef struct {
    const run_request *asked;
    char *parameters; /* the settings that every batch has */
    hex_lines passwords, salt;
    dense_matrix digests; /* a row for each password, made once the first batch shows its width */
} run_state;

static bool read_parameters(run_state *state, failure *why)
{
    static const char *const axes[] = {"version", "time", "rows", "cols", "length", NULL};
    state->parameters =
        format_text("salt=%s", run_option(state->asked, "salt-hex") ? "shared" : "password");
    for (const char *const *axis = axes; *axis; axis++) {
        const char *value = run_option(state->asked, *axis);
        if (value && strpbrk(value, ",:= \t")) {
            return refuse(why, "--%s takes one value, not '%.100s'", *axis, value);
        }
        if (value) {
            const bool lacks_v = strcmp(*axis, "version") == 0 && is_digit(*value);
            state->parameters =
                extend_text(state->parameters, " %s=%s%s", *axis, lacks_v ? "v" : "", value);
        }
    }
    return true;
}

/* `describe` would refuse such a matrix as bad usage, but here the machine lacks memory. */
static bool check_matrix_size(const run_request *asked, failure *why)
{
    double bytes = LYRA2_CELL_BYTES;
    for (int i = 0; i < 2; i++) {
        const char *side = run_option(asked, i ? "cols" : "rows");
        int64_t cells = 0;
        bytes *= side && parse_integer(side, &cells) ? (double)cells : 1;
    }
    return bytes <= memory_total() ||
           fail(why, EXIT_MACHINE_LACKS, "--rows and --cols ask for more memory than is available");
}

static bool add_argument(hex_lines *to, const char *option, const char *hex, failure *why)
{
    return hex_lines_add(to, (token){hex, strlen(hex)}, why) || fail_at(why, "%s", option);
}

static bool read_inputs(run_state *state, failure *why)
{
    const char *path = state->asked->files[0];
    const char *password = run_option(state->asked, "password-hex");
    const char *salt = run_option(state->asked, "salt-hex");
    if (!path == !password) {
        return refuse(why, "give either a file of inputs or --password-hex");
    }
    return (!salt || add_argument(&state->salt, "--salt-hex", salt, why)) &&
           (path ? hex_lines_read(&state->passwords, path, why)
                 : add_argument(&state->passwords, "--password-hex", password, why));
}

static bool scatter(run_state *state, const dense_matrix *found, const size_t *indices,
                    failure *why)
{
    dense_matrix *all = &state->digests;
    if (!all->data &&
        !dense_matrix_create(all, (int64_t)state->passwords.count, found->cols, found->type, why)) {
        return false;
    }
    for (int64_t i = 0; i < found->rows; i++) {
        memcpy(all->data + (int64_t)indices[i] * all->stride, found->data + i * found->stride,
               (size_t)found->cols);
    }
    return true;
}

static bool hash_batch(run_state *state, hex_group group, failure *why)
{
    dense_matrix inputs[2] = {0};
    const run_operands given = {&lyra2_problem, inputs, state->salt.count ? 2 : 1};
    hex_group salt = {0};
    CLEANUP(run_answer_free) run_answer answer = {0};
    const bool fine =
        hex_lines_gather(&inputs[LYRA2_PASSWORDS], &state->passwords, group, why) &&
        (!hex_lines_next_group(&state->salt, &salt) ||
         hex_lines_gather(&inputs[LYRA2_SALTS], &state->salt, salt, why)) &&
        run_case(&answer, state->asked, given, format_text("%s", state->parameters), why) &&
        scatter(state, &answer.arrays[LYRA2_DIGESTS], state->passwords.order + group.first, why);
    dense_matrices_free(inputs, 2);
    return fine;
}

static bool hash_all(run_state *state, failure *why)
{
    for (hex_group group = {0}; hex_lines_next_group(&state->passwords, &group);) {
        if (!hash_batch(state, group, why)) {
            return false;
        }
    }
    return true;
}

static bool run(const run_request *asked, failure *why)
{
    const char *output = asked->output;
    run_state state = {.asked = asked};
    const bool fine =
        read_parameters(&state, why) && check_matrix_size(asked, why) && read_inputs(&state, why) &&
        hash_all(&state, why) &&
        (matrix_file_is_text(output) ? hex_lines_write(output, &state.digests, why)
                                     : matrix_file_write(output, &state.digests, why));
    free(state.digests.data);
    hex_lines_free(&state.salt);
    hex_lines_free(&state.passwords);
    free(state.parameters);
    return fine;
}

static const struct argp_option options[] = {
    {"password-hex", .arg = "HEX", .doc = "hash this rather than a file's lines"},
    {"salt-hex", .arg = "HEX", .doc = "the default is the password"},
    {"version", .arg = "VERSION", .doc = "v3 (the default), v2 or v1"},
    {"time", .arg = "N", .doc = "passes over the matrix; the default is 1"},
    {"rows", .arg = "N", .doc = "of the matrix; the default is 4"},
    {"cols", .arg = "N", .doc = "of the matrix; the default is 4"},
    {"length", .arg = "BYTES", .doc = "of a digest; the default is 32"},
    {0},
};

const run_operation lyra2_operations[] = {{"lyra2", "[FILE]", 0, 1, options, run}, {0}};
