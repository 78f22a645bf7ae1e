#include "support/random.h"

#include "support/memory.h"

#include <Random123/philox.h>
#include <string.h>

enum { WORDS, LINES }; /* keeps the two kinds of draw apart */

static inline philox4x64_ctr_t draw(uint64_t key, uint64_t kind, int64_t line, int64_t index)
{
    const philox4x64_ctr_t counter = {{(uint64_t)index, (uint64_t)line, kind, 0}};
    const philox4x64_key_t whole_key = {{key, 0}};
    return philox4x64(counter, whole_key);
}

uint64_t random_word(uint64_t key, int64_t index)
{
    return draw(key, WORDS, 0, index).v[0];
}

int64_t random_below(uint64_t key, int64_t index, int64_t bound)
{
    return (int64_t)(random_word(key, index) % (uint64_t)bound);
}

void random_bytes_from(void *bytes, int64_t count, uint64_t key, int64_t line, int64_t first)
{
    const int64_t size = sizeof(philox4x64_ctr_t);
    for (int64_t done = 0; done < count; done += size) {
        const philox4x64_ctr_t block = draw(key, LINES, line, (first + done) / size);
        if (count - done >= size) {
            memcpy((char *)bytes + done, &block, sizeof block);
        } else {
            memcpy((char *)bytes + done, &block, (size_t)(count - done));
        }
    }
}

int64_t *random_order(uint64_t key, int64_t count)
{
    enum { PARALLEL_MIN = 1 << 14 }; /* fewer draws take less time than waking the threads */
    int64_t *order = allocate((size_t)count, sizeof *order);
#pragma omp parallel for if (count > PARALLEL_MIN)
    for (int64_t i = 0; i < count; i++) {
        order[i] = random_below(key, i, i + 1);
    }
    for (int64_t i = 0; i < count; i++) {
        const int64_t j = order[i];
        order[i] = order[j];
        order[j] = i;
    }
    return order;
}
