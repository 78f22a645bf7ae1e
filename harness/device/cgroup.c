/* /proc/self/cgroup gives the process's group in each hierarchy, and /proc/self/mountinfo says
 * which part of a hierarchy is visible where. A group is bound by its ancestors' limits. */
#include "device/cgroup.h"

#include "support/memory.h"

#include <math.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static FILE *open_in(const char *folder, const char *name)
{
    AUTO_FREE char *path = format_text("%s/%s", folder, name);
    return fopen(path, "re");
}

/* Word 0 or 1 of a file. NaN, which fmin passes over, for "max", -1 or no file. */
static double read_limit(const char *folder, const char *name, int index)
{
    FILE *file = open_in(folder, name);
    if (!file) {
        return NAN;
    }
    char words[2][32] = {"", ""};
    const int count = fscanf(file, "%31s %31s", words[0], words[1]);
    fclose(file);
    const double value = index < count ? strtod(words[index], NULL) : 0;
    return value > 0 ? value : NAN;
}

static void add_group(cgroup_limits *limits, const char *folder)
{
    const double memory =
        fmin(read_limit(folder, "memory.max", 0), read_limit(folder, "memory.limit_in_bytes", 0));
    const double cpus = fmin(read_limit(folder, "cpu.max", 0) / read_limit(folder, "cpu.max", 1),
                             read_limit(folder, "cpu.cfs_quota_us", 0) /
                                 read_limit(folder, "cpu.cfs_period_us", 0));
    limits->memory_bytes = fmin(limits->memory_bytes, memory);
    limits->cpus = fmin(limits->cpus, cpus);
}

/* `group` is relative to the mount point, and is empty or begins with a slash. */
static void add_ancestry(cgroup_limits *limits, const char *root, const char *mount_point,
                         const char *group)
{
    AUTO_FREE char *folder = format_text("%s%s%s", root, mount_point, group);
    char *below_mount = folder + strlen(root) + strlen(mount_point);
    add_group(limits, folder);
    for (char *slash = NULL; (slash = strrchr(below_mount, '/'));) {
        *slash = '\0';
        add_group(limits, folder);
    }
}

/* Version 2 has one hierarchy, which names no controllers. */
static bool mounts_hierarchy(const char *type, const char *options, const char *controllers)
{
    AUTO_FREE char *all = format_text(",%s,", options);
    AUTO_FREE char *wanted = format_text(",%s,", controllers);
    return *controllers ? strcmp(type, "cgroup") == 0 && strstr(all, wanted)
                        : strcmp(type, "cgroup2") == 0;
}

static void add_hierarchy(cgroup_limits *limits, const char *root, const char *controllers,
                          const char *group)
{
    FILE *mounts = open_in(root, "proc/self/mountinfo");
    if (!mounts) {
        return;
    }
    char *line = NULL;
    for (size_t size = 0; getline(&line, &size, mounts) > 0;) {
        char top[1024];
        char mount_point[1024];
        char type[32];
        char options[256];
        const char *tail = strstr(line, " - ");
        if (!tail || sscanf(line, "%*s %*s %*s %1023s %1023s", top, mount_point) != 2 ||
            sscanf(tail, " - %31s %*s %255s", type, options) != 2 ||
            !mounts_hierarchy(type, options, controllers)) {
            continue;
        }
        /* A container may see only its own part, from `top` down. */
        const size_t hidden = strcmp(top, "/") == 0 ? 0 : strlen(top);
        if (strncmp(group, top, hidden) == 0 && (!group[hidden] || group[hidden] == '/')) {
            add_ancestry(limits, root, mount_point, group + hidden);
        }
    }
    free(line);
    fclose(mounts);
}

cgroup_limits cgroup_read_limits(const char *root)
{
    cgroup_limits limits = {INFINITY, INFINITY};
    FILE *groups = open_in(root, "proc/self/cgroup");
    if (!groups) {
        return limits;
    }
    AUTO_FREE char *line = NULL;
    for (size_t size = 0; getline(&line, &size, groups) > 0;) {
        char *rest = line; /* NUMBER:CONTROLLERS:GROUP */
        strsep(&rest, ":");
        const char *controllers = strsep(&rest, ":");
        const char *group = strsep(&rest, "\n");
        if (group) {
            add_hierarchy(&limits, root, controllers, group);
        }
    }
    fclose(groups);
    return limits;
}
