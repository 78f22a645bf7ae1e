#include "cli/options.h"
#include "device/measure.h"
#include "results/manifest.h"

#include <stdio.h>

/* Shows what a manifest would record. */
static void print_section(const char *title, json_t *facts)
{
    const char *key = NULL;
    json_t *value = NULL;
    printf("%s\n", title);
    json_object_foreach(facts, key, value)
    {
        if (json_is_string(value)) {
            printf("  %-20s %s\n", key, json_string_value(value));
        } else if (json_is_number(value)) {
            printf("  %-20s %.15g\n", key, json_number_value(value));
        } else if (json_is_boolean(value)) {
            printf("  %-20s %s\n", key, json_is_true(value) ? "yes" : "no");
        }
    }
}

static bool doctor(invocation *asked, failure *why)
{
    static const char *const sections[] = {"build", "libraries", "cpu", "gpu"};
    if (asked->operand_count > 0) {
        return refuse(why, "doctor takes no arguments");
    }
    machine here;
    machine_describe(&here, true);
    json_auto_t *facts = manifest_describe(&asked->known, &here);
    for (size_t i = 0; i < sizeof sections / sizeof *sections; i++) {
        print_section(sections[i], json_object_get(facts, sections[i]));
    }
    if (*here.no_gpu) {
        printf("  %s\n", here.no_gpu);
    } else if (gpu_emulates_binary_mma(&here.gpu)) {
        puts("  this GPU emulates the binary mma, which slows the kernels for finite fields");
    }
    puts("ceilings (on the CPU, for one thread unless the method says otherwise)");
    for (const ceiling *c = here.ceilings; c < here.ceilings + here.ceiling_count; c++) {
        printf("  %-4s %-15s %.3e %-7s %s\n", device_name(c->device), c->name, c->rate, c->unit,
               c->method);
    }
    return require_gpu(asked, &here, why);
}

bool command_doctor(int argc, char **argv, failure *why)
{
    static const struct argp_option options[] = {DEVICE_OPTION, {0}};
    static const struct argp parser = {
        options, .doc = "Shows the build, the devices and their measured ceilings."};
    return command_main(parser, argc, argv, doctor, why);
}
