/* Products of any size: Strassen-Winograd above the method's threshold, its own kernel below.
 *
 * Subtraction is addition in these fields, and exact. The kernels can add into C, which leaves two
 * temporaries and twelve additions a level.
 */
#include "field/algebra.h"
#include "field/product.h"

/* Halves are a multiple of this share of the threshold, so that they fill the kernels' tiles. What
 * is left over at the edges is multiplied directly. */
enum { GRANULES_IN_THRESHOLD = 16 };

static void add(const algebra *with, matrix sum, matrix x, matrix y)
{
    algebra_gather(with, (gather){.to = sum, .from = x, .plus = y});
}

static product part_of(const algebra *with, product whole, product_size origin, product_size size)
{
    return product_part(&whole, origin, size, with->field->bits);
}

static void multiply_like(const algebra *with, product whole, matrix c, matrix a, matrix b)
{
    algebra_multiply(with, (product){c, a, b, whole.add, whole.b_transposed, NULL});
}

static void winograd(const algebra *with, product whole, product_size half)
{
    matrix a[2][2];
    matrix b[2][2];
    matrix c[2][2];
    for (int i = 0; i < 2; i++) {
        for (int j = 0; j < 2; j++) {
            a[i][j] = part_of(with, whole, (product_size){i * half.m, j * half.k, 0}, half).a;
            b[i][j] = part_of(with, whole, (product_size){0, i * half.k, j * half.n}, half).b;
            c[i][j] = part_of(with, whole, (product_size){i * half.m, 0, j * half.n}, half).c;
        }
    }
    const workspace_mark mark = workspace_top(with->context);
    const matrix s = workspace_matrix(with->context, algebra_place(with), half.m, a[0][0].width);
    const matrix t =
        workspace_matrix(with->context, algebra_place(with), b[0][0].rows, b[0][0].width);

    if (whole.add) {
        /* The inverse of the four additions below, so that they give back what C held. */
        add(with, c[1][1], c[1][1], c[1][0]);
        add(with, c[0][1], c[0][1], c[1][1]);
        add(with, c[1][0], c[1][0], c[0][1]);
        add(with, c[0][1], c[0][1], c[0][0]);
    }
    add(with, s, a[0][0], a[1][0]);
    add(with, t, b[1][1], b[0][1]);
    multiply_like(with, whole, c[1][0], s, t);
    add(with, s, a[1][0], a[1][1]);
    add(with, t, b[0][1], b[0][0]);
    multiply_like(with, whole, c[1][1], s, t);
    add(with, s, s, a[0][0]);
    add(with, t, t, b[1][1]);
    multiply_like(with, whole, c[0][1], s, t);
    multiply_like(with, whole, c[0][0], a[0][0], b[0][0]);

    add(with, c[0][1], c[0][1], c[0][0]);
    add(with, c[1][0], c[1][0], c[0][1]);
    add(with, c[0][1], c[0][1], c[1][1]);
    add(with, c[1][1], c[1][1], c[1][0]);

    whole.add = true;
    add(with, s, s, a[0][1]);
    multiply_like(with, whole, c[0][1], s, b[1][1]);
    add(with, t, t, b[1][0]);
    multiply_like(with, whole, c[1][0], a[1][1], t);
    multiply_like(with, whole, c[0][0], a[0][1], b[1][0]);
    workspace_release(with->context, mark);
}

static void split(const algebra *with, product job, product_size size)
{
    const int64_t granule = with->kernels->strassen_min / GRANULES_IN_THRESHOLD;
    const product_size half = {size.m / 2 / granule * granule, size.k / 2 / granule * granule,
                               size.n / 2 / granule * granule};
    const product_size even = {2 * half.m, 2 * half.k, 2 * half.n};
    winograd(with, job, half);
    algebra_multiply(with, part_of(with, job, (product_size){even.m, 0, 0}, size));
    algebra_multiply(with, part_of(with, job, (product_size){0, 0, even.n},
                                   (product_size){even.m, size.k, size.n}));
    algebra_multiply(with, part_of(with, job, (product_size){0, even.k, 0}, even));
}

static bool suits_strassen(const algebra *with, const product *job, product_size size)
{
    const int64_t threshold = with->kernels->strassen_min;
    if (!threshold || job->b_rows || smaller(size.m, smaller(size.k, size.n)) < threshold) {
        return false;
    }
    /* Under a limit on memory, the temporaries must leave as much again to the kernels. */
    const int64_t temporaries = (size.m + size.n) * job->a.width / 8 / 4;
    return algebra_place(with) == ON_HOST || 2 * temporaries <= workspace_available(with->context);
}

void algebra_multiply(const algebra *with, product job)
{
    const int bits = with->field->bits;
    const product_size size = size_of_product(&job, bits);
    if (failed(with->context) || matrix_is_empty(job.c) || (size.k == 0 && job.add)) {
        return;
    }
    if (size.k == 0) {
        algebra_gather(with, (gather){.to = job.c});
    } else if (suits_strassen(with, &job, size)) {
        split(with, job, size);
    } else {
        const workspace_mark mark = workspace_top(with->context);
        with->kernels->multiply(with->context, with->field, &job);
        workspace_release(with->context, mark);
    }
}
