#include "formats/output_file.h"

#include "formats/extension.h"
#include "support/memory.h"
#include "support/paths.h"
#include "support/prefix.h"

#include <fcntl.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>
#include <zlib.h>

/* The temporary names in use. A run has two at most: its JUnit report and one other. */
enum { MAX_UNFINISHED = 2 };
static char *_Atomic unfinished[MAX_UNFINISHED];
static pid_t owner; /* a worker inherits the names, but not the files */

static void replace_unfinished(const char *from, char *to)
{
    for (int i = 0; i < MAX_UNFINISHED; i++) {
        if (unfinished[i] == from) {
            unfinished[i] = to;
            return;
        }
    }
}

static void discard_and_end(int number)
{
    for (int i = 0; i < MAX_UNFINISHED && getpid() == owner; i++) {
        const char *path = unfinished[i];
        if (path) {
            unlink(path);
        }
    }
    signal(number, SIG_DFL);
    raise(number);
}

void output_file_discard_on_signals(void)
{
    static const int endings[] = {SIGHUP,  SIGINT,  SIGPIPE, SIGQUIT,
                                  SIGTERM, SIGUSR1, SIGUSR2, SIGXCPU};
    owner = getpid();
    for (size_t i = 0; i < sizeof endings / sizeof *endings; i++) {
        if (signal(endings[i], discard_and_end) == SIG_IGN) {
            signal(endings[i], SIG_IGN); /* as under nohup */
        }
    }
}

/* These may lead to a regular file, but one that the shell has open and may be appending to. */
static bool names_descriptor(const char *path)
{
    return strcmp(path, "/dev/stderr") == 0 || starts_with(path, "/dev/fd/") ||
           starts_with(path, "/proc/self/fd/");
}

static mode_t new_file_mode(void)
{
    const mode_t mask = umask(0);
    umask(mask);
    return DEFFILEMODE & ~mask;
}

static void release_names(output_file *file)
{
    replace_unfinished(file->temporary, NULL);
    free(file->temporary);
    free(file->target);
}

/* A file with no name vanishes with the process, however that ends. NFS has no such files. */
static int create_temporary(output_file *file)
{
    AUTO_FREE char *folder = path_folder(file->target);
    file->temporary = format_text("%s/.assay-XXXXXX", folder);
    replace_unfinished(NULL, file->temporary);
    const int descriptor = open(folder, O_TMPFILE | O_WRONLY | O_CLOEXEC, S_IRUSR | S_IWUSR);
    file->is_unnamed = descriptor >= 0;
    return file->is_unnamed ? descriptor : mkostemp(file->temporary, O_CLOEXEC);
}

/* A link cannot replace a file, so the temporary name is still needed, if only for a moment. */
static bool link_temporary(const output_file *file)
{
    AUTO_FREE char *source = format_text("/proc/self/fd/%d", fileno(file->raw));
    const int reserved = mkstemp(file->temporary);
    return reserved >= 0 && close(reserved) == 0 && unlink(file->temporary) == 0 &&
           linkat(AT_FDCWD, source, AT_FDCWD, file->temporary, AT_SYMLINK_FOLLOW) == 0;
}

static bool open_temporary(output_file *file, mode_t mode, failure *why)
{
    char *resolved = realpath(file->path, NULL);
    file->target = resolved ? resolved : format_text("%s", file->path);
    const int descriptor = create_temporary(file);
    file->raw = descriptor < 0 ? NULL : fdopen(descriptor, "w");
    if (file->raw) {
        fchmod(descriptor, mode); /* may fail: some file systems have no modes */
        return true;
    }
    fail_errno(why, file->path);
    if (descriptor >= 0) {
        close(descriptor);
        unlink(file->temporary);
    }
    release_names(file);
    return false;
}

static bool open_raw(output_file *file, const char *path, failure *why)
{
    if (!path || strcmp(path, "-") == 0 || strcmp(path, "/dev/stdout") == 0) {
        *file = (output_file){.raw = stdout, .path = "standard output"};
        return true;
    }
    *file = (output_file){.path = path};
    struct stat old;
    const bool exists = stat(path, &old) == 0;
    if (names_descriptor(path) || (exists && !S_ISREG(old.st_mode))) {
        file->raw = fopen(path, "a");
        return file->raw || fail_errno(why, path);
    }
    if (exists && access(path, W_OK) != 0) {
        return fail_errno(why, path);
    }
    return open_temporary(file, exists ? old.st_mode & ACCESSPERMS : new_file_mode(), why);
}

static ssize_t write_compressed(void *compressor, const char *bytes, size_t count)
{
    return (ssize_t)gzfwrite(bytes, 1, count, compressor);
}

static int close_compressed(void *compressor)
{
    return gzclose(compressor) == Z_OK ? 0 : EOF;
}

static FILE *compressing(FILE *raw)
{
    const cookie_io_functions_t calls = {.write = write_compressed, .close = close_compressed};
    gzFile compressor = gzdopen(dup(fileno(raw)), "wb");
    return compressor ? fopencookie(compressor, "w", calls) : NULL;
}

bool output_file_open(output_file *file, const char *path, failure *why)
{
    if (!open_raw(file, path, why)) {
        return false;
    }
    file->stream = is_gzip_name(file->path) ? compressing(file->raw) : file->raw;
    return file->stream || output_file_close(file, false, why);
}

bool output_file_close(output_file *file, bool written, failure *why)
{
    if (file->stream && file->stream != file->raw) {
        written = fclose(file->stream) == 0 && written;
    }
    /* Some file systems report a full disk only on fsync or close. */
    bool fine = written && fflush(file->raw) == 0 &&
                (!file->temporary || fsync(fileno(file->raw)) == 0) &&
                (!file->is_unnamed || link_temporary(file));
    if (!fine) {
        fail_errno(why, file->path);
    }
    if (file->raw != stdout && fclose(file->raw) != 0 && fine) {
        fine = fail_errno(why, file->path);
    }
    if (file->temporary) {
        fine = fine && (rename(file->temporary, file->target) == 0 || fail_errno(why, file->path));
        if (!fine) {
            unlink(file->temporary);
        }
    }
    release_names(file);
    return fine;
}
