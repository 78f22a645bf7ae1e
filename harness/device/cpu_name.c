/* On x86 Linux gives the CPU's name. On Arm it gives only the numbers of its designer and core. */
#include "device/cpu_name.h"

#include <stdio.h>
#include <string.h>

static const struct {
    const char *implementer, *part, *name;
} ARM_CORES[] = {
    {"0x41", "0xd0c", "Arm Neoverse N1"},
    {"0x41", "0xd40", "Arm Neoverse V1"},
    {"0x41", "0xd49", "Arm Neoverse N2"},
    {"0x41", "0xd4f", "Arm Neoverse V2"},
};

static void name_arm_core(char *name, size_t size, const char *implementer, const char *part)
{
    snprintf(name, size, "Arm implementer %s, part %s", implementer, part);
    for (size_t i = 0; i < sizeof ARM_CORES / sizeof *ARM_CORES; i++) {
        if (strcmp(ARM_CORES[i].implementer, implementer) == 0 &&
            strcmp(ARM_CORES[i].part, part) == 0) {
            snprintf(name, size, "%s", ARM_CORES[i].name);
        }
    }
}

void cpu_name_read(char *name, size_t size, const char *path)
{
    char model[128] = "";
    char implementer[16] = "";
    char part[16] = "";
    FILE *file = fopen(path, "re");
    char line[256];
    while (file && !*model && !*part && fgets(line, sizeof line, file)) {
        sscanf(line, "model name : %127[^\n]", model);
        sscanf(line, "CPU implementer : %15s", implementer);
        sscanf(line, "CPU part : %15s", part);
    }
    if (file) {
        fclose(file);
    }
    if (*part) {
        name_arm_core(name, size, implementer, part);
    } else {
        snprintf(name, size, "%s", model);
    }
}
