#include "field/algebra.h"

#include "core/bytes.h"
#include "core/call.h"

int32_t *new_indices(const algebra *with, int64_t count)
{
    return workspace_take(with->context, ON_HOST, count * (int64_t)sizeof(int32_t));
}

const void *share(const algebra *with, const void *data, int64_t bytes)
{
    if (algebra_place(with) == ON_HOST) {
        return data;
    }
    void *copy = workspace_take(with->context, ON_DEVICE, bytes);
    send_bytes(with->context, ON_DEVICE, copy, data, bytes);
    return copy;
}

const int32_t *share_indices(const algebra *with, const int32_t *indices, int64_t count)
{
    return share(with, indices, count * (int64_t)sizeof *indices);
}

bool is_zero(const algebra *with, matrix m)
{
    int32_t nonzero = 0;
    if (!matrix_is_empty(m)) {
        int32_t *flag = workspace_take(with->context, algebra_place(with), sizeof *flag);
        fill_bytes(with->context, algebra_place(with), flag, 0, sizeof *flag);
        algebra_gather(with, (gather){.to = m, .from = m, .nonzero = flag});
        fetch_bytes(with->context, algebra_place(with), &nonzero, flag, sizeof *flag);
    }
    return !nonzero;
}
