/* Lyra2 digests of one password, or of a file of them.
 *
 * A case has one length of password, so each length in a file makes a batch of its own.
 */
#include "cli/run.h"

#include "formats/hex_lines.h"
#include "formats/matrix_file.h"
#include "problems/lyra2/lyra2.h"
#include "support/memory.h"

#include <stdlib.h>

enum { CELL_BYTES = 96 };

typedef struct {
    const run_request *asked;
    char *parameters; /* the words that every batch has */
    hex_lines passwords, salt;
    size_t *order;        /* the passwords' indices, by length */
    dense_matrix digests; /* a row for each password, made once the first batch shows its width */
} job;

/* `words` is freed. */
static char *with_word(char *words, const char *key, const char *prefix, const char *value)
{
    char *longer = format_text("%s %s=%s%s", words, key, prefix, value);
    free(words);
    return longer;
}

static bool read_parameters(job *j, failure *why)
{
    static const struct {
        run_option option;
        const char *axis;
    } parameters[] = {{RUN_VERSION, "version"},
                      {RUN_TIME, "time"},
                      {RUN_ROWS, "rows"},
                      {RUN_COLS, "cols"},
                      {RUN_LENGTH, "length"}};
    j->parameters = format_text("salt=%s", j->asked->options[RUN_SALT_HEX] ? "shared" : "password");
    for (size_t i = 0; i < sizeof parameters / sizeof *parameters; i++) {
        const char *value = j->asked->options[parameters[i].option];
        if (value && strpbrk(value, ",:= \t")) {
            return fail(why, EXIT_BAD_INPUT, "--%s takes one value, not '%.100s'",
                        parameters[i].axis, value);
        }
        if (value) {
            const bool lacks_v = parameters[i].option == RUN_VERSION && is_digit(*value);
            j->parameters = with_word(j->parameters, parameters[i].axis, lacks_v ? "v" : "", value);
        }
    }
    return true;
}

/* The library would call a matrix beyond all memory a bad argument, which is a variant's failure.
 */
static bool check_matrix_size(const char *const *options, failure *why)
{
    double bytes = CELL_BYTES;
    for (int side = RUN_ROWS; side <= RUN_COLS; side++) {
        int64_t cells = 0;
        bytes *= options[side] && parse_integer(options[side], &cells) ? (double)cells : 1;
    }
    return bytes <= memory_total() ||
           fail(why, EXIT_MACHINE_LACKS, "--rows and --cols ask for more memory than is available");
}

static bool add_argument(hex_lines *to, const char *option, const char *hex, failure *why)
{
    return hex_lines_add(to, (token){hex, strlen(hex)}, why) || fail_at(why, "%s", option);
}

static bool read_inputs(job *j, failure *why)
{
    const char *path = j->asked->files[0];
    const char *password = j->asked->options[RUN_PASSWORD_HEX];
    const char *salt = j->asked->options[RUN_SALT_HEX];
    if (!path == !password) {
        return fail(why, EXIT_BAD_INPUT, "give either a file of inputs or --password-hex");
    }
    return (!salt || add_argument(&j->salt, "--salt-hex", salt, why)) &&
           (path ? hex_lines_read(&j->passwords, path, why)
                 : add_argument(&j->passwords, "--password-hex", password, why));
}

static int64_t length_of(const hex_lines *lines, size_t index)
{
    return hex_lines_row(lines, index).cols;
}

static int compare_lengths(const void *a, const void *b, void *lines)
{
    const int64_t gap = length_of(lines, *(const size_t *)a) - length_of(lines, *(const size_t *)b);
    return (gap > 0) - (gap < 0);
}

static bool gather(dense_matrix *out, const hex_lines *from, const size_t *indices, int64_t count,
                   failure *why)
{
    if (!dense_matrix_create(out, count, length_of(from, *indices), 8, why)) {
        return false;
    }
    for (int64_t i = 0; i < count && out->cols > 0; i++) {
        memcpy(out->data + i * out->stride, hex_lines_row(from, indices[i]).data,
               (size_t)out->cols);
    }
    return true;
}

static bool scatter(job *j, const dense_matrix *found, const size_t *indices, failure *why)
{
    dense_matrix *all = &j->digests;
    if (!all->data && !dense_matrix_create(all, (int64_t)j->passwords.count, found->cols, 8, why)) {
        return false;
    }
    for (int64_t i = 0; i < found->rows; i++) {
        memcpy(all->data + (int64_t)indices[i] * all->stride, found->data + i * found->stride,
               (size_t)found->cols);
    }
    return true;
}

static bool hash_batch(job *j, const size_t *indices, int64_t count, failure *why)
{
    dense_matrix inputs[2] = {0};
    const dense_matrix *salt = &inputs[j->salt.count ? LYRA2_SALTS : LYRA2_PASSWORDS];
    run_answer answer = {0};
    const bool fine =
        gather(&inputs[LYRA2_PASSWORDS], &j->passwords, indices, count, why) &&
        (!j->salt.count || gather(&inputs[LYRA2_SALTS], &j->salt, &(size_t){0}, 1, why)) &&
        run_case(&answer, j->asked, "lyra2",
                 format_text("%s batch=%" PRId64 " input_bytes=%" PRId64 " salt_bytes=%" PRId64,
                             j->parameters, count, inputs[LYRA2_PASSWORDS].cols, salt->cols),
                 inputs, why) &&
        scatter(j, &answer.arrays[LYRA2_DIGESTS], indices, why);
    run_answer_free(&answer);
    free(inputs[LYRA2_PASSWORDS].data);
    free(inputs[LYRA2_SALTS].data);
    return fine;
}

static bool hash_all(job *j, failure *why)
{
    const size_t count = j->passwords.count;
    size_t *order = j->order = allocate(count, sizeof *order);
    for (size_t i = 0; i < count; i++) {
        order[i] = i;
    }
    qsort_r(order, count, sizeof *order, compare_lengths, &j->passwords);
    for (size_t first = 0, end = 0; first < count; first = end) {
        while (end < count && compare_lengths(&order[first], &order[end], &j->passwords) == 0) {
            end++;
        }
        if (!hash_batch(j, &order[first], (int64_t)(end - first), why)) {
            return false;
        }
    }
    return true;
}

bool run_lyra2(const run_request *asked, failure *why)
{
    const char *output = asked->options[RUN_OUTPUT];
    job j = {.asked = asked};
    const bool fine = read_parameters(&j, why) && check_matrix_size(asked->options, why) &&
                      read_inputs(&j, why) && hash_all(&j, why) &&
                      (matrix_file_is_text(output) ? hex_lines_write(output, &j.digests, why)
                                                   : run_write(asked, &j.digests, why));
    free(j.digests.data);
    free(j.order);
    hex_lines_free(&j.salt);
    hex_lines_free(&j.passwords);
    free(j.parameters);
    return fine;
}
