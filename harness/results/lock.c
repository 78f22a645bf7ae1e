#include "results/lock.h"

#include "support/memory.h"
#include "support/paths.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

/* Unlike flock's, a lock of this kind is not inherited. */
static bool lock_file(int descriptor, const char *folder, failure *why)
{
    const bool locked = lockf(descriptor, F_TLOCK, 0) == 0;
    if (!locked && errno != EAGAIN && errno != EACCES) {
        return fail_errno(why, "cannot lock it") || fail_at(why, "%s", folder);
    }
    /* A file with no name was removed by its last holder after it was opened here. */
    struct stat status;
    return (locked && fstat(descriptor, &status) == 0 && status.st_nlink > 0) ||
           refuse(why, "%s is in use: another assay is writing to it", folder);
}

bool lock_take(folder_lock *lock, const char *folder, failure *why)
{
    if (!make_folder(folder, why)) {
        return false;
    }
    char *path = format_text("%s/.lock", folder);
    const int descriptor = open(path, O_WRONLY | O_CREAT | O_CLOEXEC, DEFFILEMODE);
    if (descriptor < 0) {
        fail_errno(why, folder);
    } else if (lock_file(descriptor, folder, why)) {
        *lock = (folder_lock){path, descriptor};
        return true;
    } else {
        close(descriptor);
    }
    free(path);
    return false;
}

void lock_release(folder_lock *lock)
{
    if (lock->path) {
        unlink(lock->path);
        close(lock->descriptor);
        free(lock->path);
    }
}

bool lock_check_absent(char *path, const char *advice, failure *why)
{
    const bool absent =
        access(path, F_OK) != 0 ||
        refuse(why, "%s is already there; choose another folder for --out%s", path, advice);
    free(path);
    return absent;
}
