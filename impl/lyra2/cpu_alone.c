/* A hash with no other beside it goes faster in ordinary registers than in one lane of a vector. */
enum { LANES = 1, SHUFFLES_BYTES = 0 };
#define EACH_LANE(f, x) f(0, x)

#include "lyra2/cpu_hash.h"

void lyra2_hash_alone(group g, void *memory)
{
    hash_apart(g, memory);
}
