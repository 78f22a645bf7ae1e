#include "results/manifest.h"

#include "build_facts.h"
#include "reference/algebra.h"
#include "reference/blas.h"
#include "results/description.h"
#include "results/kept.h"
#include "support/checksum.h"
#include "support/memory_limit.h"
#include "support/paths.h"

#include <assay/context.h>
#include <dlfcn.h>
#include <inttypes.h>
#include <sys/random.h>
#include <time.h>
#include <unistd.h>

static json_t *text_or_null(const char *text)
{
    return text && *text ? json_string(text) : NULL;
}

static json_t *number_or_null(double value)
{
    return value > 0 ? json_real(value) : NULL;
}

static json_t *cuda_version(int version)
{
    return json_sprintf("%d.%d", version / 1000, version % 1000 / 10);
}

static json_t *describe_gpu_facts(const gpu_facts *gpu)
{
    return json_pack("{s:s, s:o, s:i, s:I, s:I, s:o?, s:o?, s:o?, s:o?, s:o, s:o}", "name",
                     gpu->name, "compute_capability",
                     json_sprintf("%d.%d", gpu->capability / 10, gpu->capability % 10),
                     "multiprocessors", gpu->multiprocessors, "memory_bytes",
                     (json_int_t)gpu->memory_bytes, "l2_bytes", (json_int_t)gpu->cache_bytes,
                     "max_clock_mhz", number_or_null(gpu->max_clock_mhz), "memory_clock_mhz",
                     number_or_null(gpu->memory_clock_mhz), "power_limit_w",
                     number_or_null(gpu->power_limit_mw / 1e3), "driver", text_or_null(gpu->driver),
                     "driver_cuda", cuda_version(gpu->driver_cuda_version), "runtime_cuda",
                     cuda_version(gpu->runtime_version));
}

static json_t *describe_libraries(const catalog *known)
{
    json_t *libraries = json_pack("{s:s, s:s, s:s}", "flint", ref_flint_version(), "lapack",
                                  ref_lapack_version(), "blas", ref_blas_description());
    for (size_t i = 0; i < known->module_count; i++) {
        const assay_module *module = known->modules[i];
        json_object_set_new(libraries, module->name ? module->name : "plug-in",
                            json_pack("o?", text_or_null(module->release)));
    }
    return libraries;
}

static json_t *describe_ceilings(const machine *here)
{
    json_t *ceilings = json_array();
    for (const ceiling *c = here->ceilings; c < here->ceilings + here->ceiling_count; c++) {
        json_array_append_new(ceilings,
                              json_pack("{s:s, s:s, s:f, s:s, s:s, s:o*}", "name", c->name,
                                        "device", device_name(c->device), "rate", c->rate, "unit",
                                        c->unit, "method", c->method, "threads",
                                        c->threads ? json_integer(c->threads) : NULL));
    }
    return ceilings;
}

static json_t *describe_error_units(const catalog *known)
{
    json_t *units = json_object();
    for (size_t i = 0; i < known->count; i++) {
        const assay_problem *problem = known->entries[i].problem;
        json_object_set_new(units, problem->name, text_or_null(problem->error_unit));
    }
    return units;
}

static json_t *checksum_text(unsigned long checksum)
{
    return json_sprintf("%08lx", checksum);
}

static bool was_compiled(const catalog *known, const assay_module *module)
{
    bool compiled = false;
    for (size_t i = 0; i < known->file_count; i++) {
        compiled |= known->files[i].source && known->files[i].source->module == module;
    }
    return compiled;
}

/* The commit does not tell two builds with changes apart, nor two builds of a plug-in. One that was
 * given as source is known by that, since a compiler need not give the same bytes twice. */
static json_t *describe_checksums(const catalog *known)
{
    failure unread;
    unsigned long program = 0;
    unsigned long modules = 0;
    checksum_add_file(&program, program_path(), &unread);
    for (size_t i = 0; i < known->module_count; i++) {
        Dl_info found;
        if (!was_compiled(known, known->modules[i]) && dladdr(known->modules[i], &found)) {
            checksum_add_file(&modules, found.dli_fname, &unread);
        }
    }
    return json_pack("{s:o, s:o}", "checksum", checksum_text(program), "modules_checksum",
                     checksum_text(modules));
}

json_t *manifest_describe(const catalog *known, const machine *here)
{
    json_t *build =
        json_pack("{s:s, s:o?, s:b, s:s, s:s, s:o?, s:o?}", "version", assay_version(), "commit",
                  text_or_null(BUILD_COMMIT), "dirty", BUILD_DIRTY, "c_compiler", BUILD_C_COMPILER,
                  "c_flags", BUILD_C_FLAGS, "cuda_compiler", text_or_null(BUILD_CUDA_COMPILER),
                  "cuda_flags", text_or_null(BUILD_CUDA_FLAGS));
    json_object_update_new(build, describe_checksums(known));
    json_t *cpu = json_pack("{s:o?, s:i, s:I}", "name", text_or_null(here->cpu), "threads",
                            here->threads, "memory_bytes", (json_int_t)memory_total());
    return json_pack("{s:o, s:o, s:o?, s:o, s:o?, s:o}", "build", build, "libraries",
                     describe_libraries(known), "host", text_or_null(here->host), "cpu", cpu, "gpu",
                     *here->no_gpu ? NULL : describe_gpu_facts(&here->gpu), "ceilings",
                     describe_ceilings(here));
}

static json_t *describe_start(void)
{
    char compact[32];
    char started[32];
    struct tm utc;
    gmtime_r(&(time_t){time(NULL)}, &utc);
    strftime(compact, sizeof compact, "%Y%m%dT%H%M%SZ", &utc);
    strftime(started, sizeof started, "%Y-%m-%dT%H:%M:%SZ", &utc);
    uint32_t salt = 0;
    if (getentropy(&salt, sizeof salt) != 0) {
        salt = (uint32_t)getpid();
    }
    return json_pack("{s:o, s:s}", "run_id", json_sprintf("%s-%08" PRIx32, compact, salt),
                     "started", started);
}

static json_t *describe_plan(const plan *work, const shard *part)
{
    json_t *rows = json_object();
    for (const planned_case *planned = work->cases; planned < work->cases + work->count;
         planned++) {
        const char *name = planned->test_case.problem->name;
        const json_int_t so_far = json_integer_value(json_object_get(rows, name));
        json_object_set_new(rows, name, json_integer(so_far + (json_int_t)planned->row_count));
    }
    return json_pack("{s:o, s:i, s:i, s:o}", "checksum", checksum_text(part->checksum), "shard",
                     part->index, "shards", part->count, "rows", rows);
}

/* A shard records the files of the whole plan, so that the shards can be held against
 * each other. */
static json_t *describe_inputs(const file_cache *cache)
{
    json_t *inputs = json_object();
    for (size_t i = 0; i < cache->count; i++) {
        const cached_file *known = &cache->files[i];
        json_object_set_new(inputs, known->file.path, checksum_text(known->checksum));
    }
    return inputs;
}

json_t *manifest_new_run(char *const *command, const plan *work, const shard *part,
                         const catalog *known, const machine *here)
{
    json_t *arguments = json_array();
    for (; *command; command++) {
        /* An argument that is not UTF-8 stands as null. */
        json_array_append_new(arguments, json_pack("o?", json_string(*command)));
    }
    json_t *run = describe_start();
    json_object_update_new(run, json_pack("{s:o, s:o, s:b}", "command", arguments, "plan",
                                          describe_plan(work, part), "finished", false));
    json_object_set_new(run, "inputs", describe_inputs(&work->cache));
    json_object_update_new(run, manifest_describe(known, here));
    json_object_set_new(run, "plugins", kept_describe_plugins(known));
    json_object_set_new(run, "problems", description_list(known, work));
    json_object_set_new(run, "error_units", describe_error_units(known));
    return run;
}
