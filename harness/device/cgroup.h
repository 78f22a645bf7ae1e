/* The limits that Linux's control groups, of either version, put on this process. */
#pragma once

/* Each is infinite if there is none. */
typedef struct {
    double memory_bytes;
    double cpus; /* seconds of CPU time a second */
} cgroup_limits;

/* `root` is the folder that holds proc and sys: "" but in tests. */
cgroup_limits cgroup_read_limits(const char *root);
