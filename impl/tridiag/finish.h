/* What is done to vectors once they have been written. On the GPU a warp shares each, and a thread
 * keeps to the same rows throughout.
 *
 * Chance leaves a few of the perturbed eigenvalues within about ε·‖T‖₁/n of each other, so that
 * their vectors could be more than n·ε from orthogonal. They are still nearly so, and one round of
 * Gram-Schmidt is enough. A chain is a run of such neighbours; most have one member.
 */
#pragma once

#include "tridiag/recurrence.h"

#ifdef __CUDACC__
SHARED_INLINE int sharers_of(const tridiag_job *job)
{
    return job->components > 1 ? int(WARP) : 1;
}

#define EACH_COMPONENT(i, job)                                                                     \
    _Pragma("unroll 4") for (int64_t i = threadIdx.x & (sharers_of(job) - 1);                      \
                             i < (job)->components; i += WARP)

GROUP_INLINE double shared_sum(double own)
{
    for (int apart = 1; apart < WARP; apart *= 2) {
        own += __shfl_xor_sync(ALL_LANES, own, apart);
    }
    return own;
}
#else
// NOLINTNEXTLINE(bugprone-macro-parentheses): it declares the name that it is given
#define EACH_COMPONENT(i, job) for (int64_t i = 0; i < (job)->components; i++)

GROUP_INLINE double shared_sum(double own)
{
    return own;
}
#endif

/* For room to spare, and for a matrix that is not finite. */
GROUP_INLINE void blank_vector(const tridiag_job *job, int64_t index, int64_t position)
{
    EACH_COMPONENT(i, job)
    {
        set_real(job->vectors, job->t.type, vector_start(job, index, position) + i, NAN);
    }
}

/* Adding zero leaves no entry at minus zero. */
GROUP_INLINE void scale_vector(const tridiag_job *job, const vector_workspace *space, int64_t index,
                               int64_t position)
{
    const vector_facts facts = space->facts[index * job->capacity + position];
    const int64_t start = vector_start(job, index, position);
    void *vectors = job->vectors;
    const assay_real type = job->t.type;
    EACH_COMPONENT(i, job)
    {
        const double scale = i < facts.twist ? facts.scales[DOWNWARDS] : facts.scales[UPWARDS];
        set_real(vectors, type, start + i,
                 i == facts.twist ? facts.peak : real_at(vectors, type, start + i) * scale + 0.0);
    }
}

/* Whether the vector at `later` has to be made orthogonal to the one at `earlier`. */
SHARED_INLINE bool are_too_close(const tridiag_job *job, const vector_workspace *space,
                                 int64_t index, int64_t earlier, int64_t later)
{
    if (job->components < job->t.n || earlier < 0 || later >= range_of(job, index).wanted) {
        return false;
    }
    const vector_facts *facts = space->facts + index * job->capacity;
    const double gap =
        facts[later].base - facts[earlier].base + (facts[later].offset - facts[earlier].offset);
    return gap * (double)job->t.n < 2 * perturbation_of(&job->facts[index]);
}

/* Keeps z's length, and the sign of its first entry. */
GROUP_INLINE void take_out(const tridiag_job *job, int64_t z, int64_t y)
{
    void *vectors = job->vectors;
    const assay_real type = job->t.type;
    double product = 0;
    double first_of_z = 0;
    double first_of_y = 0;
    EACH_COMPONENT(i, job)
    {
        const double of_z = real_at(vectors, type, z + i);
        const double of_y = real_at(vectors, type, y + i);
        product += of_z * of_y;
        first_of_z = i == 0 ? of_z : first_of_z;
        first_of_y = i == 0 ? of_y : first_of_y;
    }
    product = shared_sum(product);
    if (fabs(product) <= epsilon_of(type)) {
        return;
    }
    const double first = fma(-product, shared_sum(first_of_y), shared_sum(first_of_z));
    const double scale = (first < 0 ? -1 : 1) / sqrt(1 - product * product);
    EACH_COMPONENT(i, job)
    {
        const double left =
            fma(-product, real_at(vectors, type, y + i), real_at(vectors, type, z + i));
        set_real(vectors, type, z + i, left * scale + 0.0);
    }
}

/* The earlier members of its chain must be finished. */
GROUP_INLINE void orthogonalise(const tridiag_job *job, const vector_workspace *space,
                                int64_t index, int64_t position)
{
    for (int64_t earlier = position - 1; are_too_close(job, space, index, earlier, position);
         earlier--) {
        take_out(job, vector_start(job, index, position), vector_start(job, index, earlier));
    }
}

/* Finishes the chain of close vectors that starts at this position, if one does. */
GROUP_INLINE void finish_chain(const tridiag_job *job, const vector_workspace *space, int64_t index,
                               int64_t position, bool are_scaled)
{
    if (position >= range_of(job, index).wanted) {
        blank_vector(job, index, position);
    } else if (!are_too_close(job, space, index, position - 1, position)) {
        do {
            if (!are_scaled) {
                scale_vector(job, space, index, position);
            }
            orthogonalise(job, space, index, position);
            position++;
        } while (are_too_close(job, space, index, position - 1, position));
    }
}
