/* Keeps the program within the memory and the threads that it has been allowed. */
#pragma once

/* Lowers `memory_total` and OpenMP's default count of threads, without starting any. `root` is as
 * for cgroup_read_limits. */
void limits_apply(const char *root);

/* The largest team that OpenMP's variables allow. */
int limits_most_threads(void);
