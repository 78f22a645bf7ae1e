#include "plan/compiler.h"

#include "device/cpu_name.h"
#include "plan/depfile.h"
#include "support/children.h"
#include "support/memory.h"
#include "support/paths.h"
#include "support/redirect.h"
#include "support/utf8.h"

#include <fnmatch.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>
#include <wordexp.h>

/* ---- The command ---- */

typedef struct {
    const char *text;
    const char *unless; /* a pattern for the user's flags that take its place */
} default_flag;

/* Hidden symbols keep the modules of one source apart. Line numbers are for sanitizers and
 * profilers, and cost no speed. */
static const default_flag HOST_FLAGS[] = {
    {"-O3", "-O*"},
    {"-march=native", "-m@(arch|cpu)=*"},
    {"-g", "-g*"},
    {"-fopenmp", "-f?(no-)openmp"},
    {"-fPIC -fvisibility=hidden -shared", ""},
    {0},
};

static const default_flag CUDA_FLAGS[] = {
    {"-O3", "@(-O*|--optimize*)"},
    {"-std=c++20", "?(-)-std*"},
    {"-arch=native", "@(-arch|--gpu-architecture|-gencode|--generate-code)*"},
    {"-lineinfo", "@(-G|--device-debug)"},
    {"-Xcompiler=-fPIC,-fvisibility=hidden -shared", ""},
    {0},
};

typedef struct {
    const char *pattern, *variable, *program;
    const default_flag *flags;
} language;

static const language LANGUAGES[] = {
    {"*.c", "CC", "cc", HOST_FLAGS},
    {"*.@(cc|cpp|cxx)", "CXX", "c++", HOST_FLAGS},
    {"*.cu", "CUDACXX", "nvcc", CUDA_FLAGS},
    {0},
};

static bool matches(const char *pattern, const char *text)
{
    return fnmatch(pattern, text, FNM_EXTMATCH) == 0;
}

static const language *language_of(const char *path)
{
    const language *found = LANGUAGES;
    while (found->pattern && !matches(found->pattern, path)) {
        found++;
    }
    return found->pattern ? found : NULL;
}

bool compiler_takes(const char *path)
{
    return language_of(path) != NULL;
}

static bool add_words(string_list *to, const char *text, failure *why)
{
    wordexp_t words;
    if (wordexp(text, &words, WRDE_NOCMD) != 0) {
        return refuse(why, "cannot split '%.200s' into words; quote it as for a shell", text);
    }
    strings_add_all(to, &(string_list){words.we_wordv, words.we_wordc});
    wordfree(&words);
    return true;
}

static char *default_flags(const language *lang, const string_list *users)
{
    string_list kept = {0};
    for (const default_flag *flag = lang->flags; flag->text; flag++) {
        bool replaced = false;
        for (size_t i = 0; i < users->count; i++) {
            replaced |= matches(flag->unless, users->items[i]);
        }
        if (!replaced) {
            strings_add(&kept, flag->text);
        }
    }
    return strings_join(&kept, " ");
}

/* A second source would overwrite the first one's list of headers. */
static bool add_users_flags(compiler *c, const string_list *users, failure *why)
{
    for (size_t i = 0; i < users->count; i++) {
        const char *word = users->items[i];
        if (strncmp(word, "-I", 2) == 0 && (word[2] || i + 1 < users->count)) {
            const char *folder = word[2] ? word + 2 : users->items[++i];
            strings_add(&c->include_folders, folder);
            strings_take(&c->command, format_text("-I%s", path_to_read(folder)));
            continue;
        }
        if (*word != '-' && compiler_takes(word)) {
            return refuse(why, "a plug-in is compiled from one file; #include %s in it", word);
        }
        if (matches("[!-]*.@(a|o)", word)) {
            strings_add(&c->linked_files, word);
        }
        strings_add(&c->command, word);
    }
    return true;
}

/* ---- The cache ---- */

/* FNV-1a. */
static uint64_t hash_bytes(uint64_t hash, const char *bytes, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        hash = (hash ^ (unsigned char)bytes[i]) * 0x100000001b3;
    }
    return hash;
}

static uint64_t hash_text(uint64_t hash, const char *text)
{
    return hash_bytes(hash, text ? text : "", text ? strlen(text) + 1 : 1);
}

static uint64_t fingerprint_of(const string_list *files)
{
    uint64_t hash = 1;
    for (size_t i = 0; i < files->count; i++) {
        size_t length = 0;
        AUTO_FREE char *contents = file_contents(files->items[i], &length);
        hash = hash_text(hash_bytes(hash, contents, length), files->items[i]);
    }
    return hash;
}

/* Machines may share a home folder, and "native" means something else on each. */
static uint64_t key_of(const compiler *c)
{
    char host[256] = "";
    char cpu[128] = "";
    gethostname(host, sizeof host - 1);
    cpu_name_read(cpu, sizeof cpu, "/proc/cpuinfo");
    AUTO_FREE char *folder = getcwd(NULL, 0);
    const char *facts[] = {host,
                           cpu,
                           folder,
                           c->version,
                           getenv("CUDA_VISIBLE_DEVICES"),
                           getenv("CPATH"),
                           getenv("NVCC_PREPEND_FLAGS"),
                           getenv("NVCC_APPEND_FLAGS")};
    uint64_t hash = 1;
    for (size_t i = 0; i < sizeof facts / sizeof *facts; i++) {
        hash = hash_text(hash, facts[i]);
    }
    for (size_t i = 0; i < c->command.count; i++) {
        hash = hash_text(hash, c->command.items[i]);
    }
    return hash;
}

static bool open_cache(compiler *c, failure *why)
{
    const char *base = getenv("XDG_CACHE_HOME");
    const char *home = getenv("HOME");
    c->cache = base && *base ? format_text("%s/assay", base)
                             : format_text("%s/.cache/assay", home ? home : ".");
    return (make_folder(c->cache, why) &&
            (access(c->cache, W_OK) == 0 || fail_errno(why, c->cache))) ||
           fail_at(why, "the cache of compiled plug-ins, which XDG_CACHE_HOME can move");
}

/* nvcc gives its name first, and its release further down. */
static bool read_version(compiler *c, const language *lang, failure *why)
{
    CLEANUP(strings_free) string_list command = {0};
    strings_add_all(&command, &c->command);
    strings_add(&command, "--version");
    child asked = {.command = command.items};
    if (!children_run(&asked, 1, why)) {
        return fail_at(why, "the compiler, which %s can name", lang->variable);
    }
    const char *release = strstr(asked.output, "Cuda compilation tools");
    const char *line = release ? release : asked.output;
    c->version = utf8_make_valid(format_text("%.*s", (int)strcspn(line, "\n"), line));
    free(asked.output);
    return true;
}

bool compiler_open(compiler *out, const char *path, const char *flags, failure *why)
{
    *out = (compiler){0};
    const language *lang = language_of(path);
    const char *program = getenv(lang->variable);
    CLEANUP(strings_free) string_list users = {0};
    if (!add_words(&users, flags, why) ||
        !add_words(&out->command, program && *program ? program : lang->program, why) ||
        !read_version(out, lang, why) || !open_cache(out, why)) {
        return false;
    }
    AUTO_FREE char *ours = default_flags(lang, &users);
    AUTO_FREE char *headers = installed_path(COMPILER_HEADERS);
    const char *source = path_to_read(path);
    out->flags = utf8_make_valid(format_text("%s%s%s", ours, *flags ? " " : "", flags));
    add_words(&out->command, ours, why);
    strings_take(&out->command, format_text("-I%s", headers));
    strings_take(&out->command, format_text("%s%s", *source == '-' ? "./" : "", source));
    const bool fine = add_users_flags(out, &users, why);
    strings_add(&out->command, "-lm");
    out->key = key_of(out);
    return fine;
}

/* ---- Compiling ---- */

static char *cache_path(const compiler *c, const compilation *job, const char *ending)
{
    return format_text("%s/%016" PRIx64 "%s", c->cache, hash_text(c->key, job->macros), ending);
}

/* Returns the path that the module has if it was made from these files as they now are. */
static char *read_files(const compiler *c, compilation *job, const char *depfile)
{
    strings_free(&job->files);
    job->files = depfile_read(depfile);
    strings_include_all(&job->files, &c->linked_files);
    job->fingerprint = fingerprint_of(&job->files);
    AUTO_FREE char *ending = format_text("-%016" PRIx64 ".so", job->fingerprint);
    return cache_path(c, job, ending);
}

static bool find_in_cache(const compiler *c, compilation *job)
{
    AUTO_FREE char *depfile = cache_path(c, job, ".d");
    AUTO_FREE char *module = read_files(c, job, depfile);
    job->module = access(module, R_OK) == 0 ? format_text("%s", module) : NULL;
    return job->module != NULL;
}

/* Other processes share the cache, so files are made under names of their own, and then renamed. */
typedef struct {
    compilation *job;
    char *module, *depfile;
    string_list command;
} attempt;

static attempt prepare(const compiler *c, compilation *job)
{
    AUTO_FREE char *stem = extend_text(cache_path(c, job, ""), ".%d", (int)getpid());
    attempt a = {job, format_text("%s.so", stem), .depfile = format_text("%s.d", stem)};
    strings_add_all(&a.command, &c->command);
    AUTO_FREE char *macros = format_text("%s", job->macros);
    for (char *rest = *macros ? macros : NULL; rest;) {
        strings_take(&a.command, format_text("-D%s", strsep(&rest, " ")));
    }
    const char *outputs[] = {"-MMD", "-MT", "module", "-MF", a.depfile, "-o", a.module};
    for (size_t i = 0; i < sizeof outputs / sizeof *outputs; i++) {
        strings_add(&a.command, outputs[i]);
    }
    return a;
}

static double seconds_of(struct timespec time)
{
    return (double)time.tv_sec + 1e-9 * (double)time.tv_nsec;
}

static double time_of_day(void)
{
    struct timespec now;
    clock_gettime(CLOCK_REALTIME, &now);
    return seconds_of(now);
}

static bool any_saved_since(const string_list *files, double start)
{
    bool saved = false;
    for (size_t i = 0; i < files->count; i++) {
        struct stat status;
        saved |= stat(files->items[i], &status) == 0 && seconds_of(status.st_mtim) > start &&
                 seconds_of(status.st_mtim) <= time_of_day();
    }
    return saved;
}

/* A file that was saved while the compiler ran may not be what it read. Such a module gets a name
 * that no later run looks for. */
static bool put_in_cache(const compiler *c, const attempt *a, double start, failure *why)
{
    compilation *job = a->job;
    AUTO_FREE char *depfile = cache_path(c, job, ".d");
    job->module = read_files(c, job, a->depfile);
    if (any_saved_since(&job->files, start)) {
        job->module = extend_text(job->module, ".once");
    }
    return (rename(a->module, job->module) == 0 && rename(a->depfile, depfile) == 0) ||
           fail_errno(why, a->module);
}

bool compiler_run(const compiler *c, compilation *jobs, size_t count, failure *why)
{
    AUTO_FREE attempt *attempts = allocate(count, sizeof *attempts);
    AUTO_FREE child *children = allocate(count, sizeof *children);
    size_t missing = 0;
    for (compilation *job = jobs; job < jobs + count; job++) {
        if (!find_in_cache(c, job)) {
            attempts[missing] = prepare(c, job);
            children[missing].command = attempts[missing].command.items;
            missing++;
        }
    }
    const double start = time_of_day();
    bool fine = children_run(children, missing, why);
    for (size_t i = 0; i < missing; i++) {
        attempt *a = &attempts[i];
        a->job->messages = children[i].output;
        fine = fine && (!children[i].succeeded || put_in_cache(c, a, start, why));
        unlink(a->module);
        unlink(a->depfile);
        free(a->module);
        free(a->depfile);
        strings_free(&a->command);
    }
    return fine;
}

bool compilation_is_current(const compilation *job)
{
    return fingerprint_of(&job->files) == job->fingerprint;
}
