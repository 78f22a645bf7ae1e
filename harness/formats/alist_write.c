/* Writes a binary matrix in the format of alist.c, with its lists padded as MacKay's are. A batch
 * is written as one tall matrix. */
#include "formats/formats.h"
#include "support/memory.h"

#include <inttypes.h>
#include <stdlib.h>

/* The lists of the columns, or of the rows. */
typedef struct {
    const dense_matrix *matrix;
    bool of_columns;
    int64_t count, length;
    int64_t *weights;
    int64_t largest_weight;
} index_lists;

static bool has_one(const index_lists *lists, int64_t list, int64_t index)
{
    return dense_matrix_get(lists->matrix, lists->of_columns ? index : list,
                            lists->of_columns ? list : index) != 0;
}

static index_lists weigh(const dense_matrix *matrix, bool of_columns)
{
    const int64_t rows = dense_matrix_height(matrix);
    index_lists lists = {matrix, of_columns, .count = of_columns ? matrix->cols : rows,
                         .length = of_columns ? rows : matrix->cols};
    lists.weights = allocate((size_t)lists.count, sizeof *lists.weights);
    for (int64_t list = 0; list < lists.count; list++) {
        for (int64_t index = 0; index < lists.length; index++) {
            lists.weights[list] += has_one(&lists, list, index);
        }
        if (lists.weights[list] > lists.largest_weight) {
            lists.largest_weight = lists.weights[list];
        }
    }
    return lists;
}

/* `place` counts the numbers already on the line. */
static void write_number(FILE *stream, int64_t number, int64_t place)
{
    fprintf(stream, "%s%" PRId64, place ? " " : "", number);
}

static void write_weights(FILE *stream, const index_lists *lists)
{
    for (int64_t list = 0; list < lists->count; list++) {
        write_number(stream, lists->weights[list], list);
    }
    putc('\n', stream);
}

static void write_lists(FILE *stream, const index_lists *lists)
{
    for (int64_t list = 0; list < lists->count && !ferror(stream); list++) {
        int64_t place = 0;
        for (int64_t index = 0; place < lists->weights[list]; index++) {
            if (has_one(lists, list, index)) {
                write_number(stream, index + 1, place++);
            }
        }
        while (place < lists->largest_weight) {
            write_number(stream, 0, place++);
        }
        putc('\n', stream);
    }
}

bool alist_write(FILE *stream, const dense_matrix *matrix)
{
    const index_lists cols = weigh(matrix, true);
    const index_lists rows = weigh(matrix, false);
    fprintf(stream, "%" PRId64 " %" PRId64 "\n%" PRId64 " %" PRId64 "\n", cols.count, rows.count,
            cols.largest_weight, rows.largest_weight);
    write_weights(stream, &cols);
    write_weights(stream, &rows);
    write_lists(stream, &cols);
    write_lists(stream, &rows);
    free(cols.weights);
    free(rows.weights);
    return !ferror(stream);
}
