#include "base/output/staging.h"

#include "base/walk.h"

#include <errno.h>
#include <fcntl.h>
#include <glib.h>
#include <sys/file.h>
#include <unistd.h>

static char *place(const char *folder, const char *key, unsigned attempt) {
    return g_strdup_printf("%s/.shotseg-%08x-%u", folder, g_str_hash(key), attempt);
}

static bool still_named(int descriptor, const char *path) {
    struct stat held, named;
    return fstat(descriptor, &held) == 0 && lstat(path, &named) == 0 && ss_same_file(&held, &named);
}

/* A lock ends with its process, so what can be locked has been abandoned. */
void ss_staging_remove_abandoned(const char *folder, const char *key) {
    for (unsigned attempt = 0;; attempt++) {
        g_autofree char *path = place(folder, key, attempt);
        const int old = open(path, O_RDONLY | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC);
        if (old < 0)
            return;
        if (flock(old, LOCK_EX | LOCK_NB) == 0 && still_named(old, path))
            ss_remove_tree(path);
        close(old);
    }
}

static int create(const char *path, mode_t mode) {
    if (!S_ISDIR(mode))
        return open(path, O_RDWR | O_CREAT | O_EXCL | O_CLOEXEC, mode);
    if (mkdir(path, 0700) != 0)
        return -1;
    const int descriptor = open(path, O_RDONLY | O_CLOEXEC);
    if (descriptor < 0 && errno == ENOENT) /* another run has taken it for abandoned, so try the next name */
        errno = EEXIST;
    return descriptor;
}

int ss_staging_claim(const char *folder, const char *key, mode_t mode, char **path) {
    ss_staging_remove_abandoned(folder, key);
    for (unsigned attempt = 0;; attempt++) {
        g_autofree char *tried = place(folder, key, attempt);
        const int descriptor = create(tried, mode);
        if (descriptor < 0 && errno != EEXIST)
            return -1;
        if (descriptor < 0)
            continue;
        /* Another run may have taken it for abandoned before it was locked. */
        const bool taken = flock(descriptor, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK;
        if (!taken && still_named(descriptor, tried)) {
            *path = g_steal_pointer(&tried);
            return descriptor;
        }
        close(descriptor);
    }
}

int ss_lock_file(const char *path) {
    for (;;) {
        const int descriptor = open(path, O_RDWR | O_CREAT | O_NOFOLLOW | O_CLOEXEC, 0666);
        if (descriptor < 0)
            return -1;
        const bool interrupted = flock(descriptor, LOCK_EX) != 0 && errno == EINTR;
        if (!interrupted && still_named(descriptor, path)) /* its last holder removes it */
            return descriptor;
        close(descriptor);
    }
}

void ss_unlock_file(const char *path, int descriptor) {
    unlink(path);
    flock(descriptor, LOCK_UN); /* a forked child may have the descriptor too */
    close(descriptor);
}

int ss_nameless_file(void) {
    g_autofree char *path = g_build_filename(g_get_tmp_dir(), "shotseg-XXXXXX", NULL);
    const int descriptor = g_mkstemp_full(path, O_RDWR | O_CLOEXEC, 0600);
    if (descriptor >= 0)
        unlink(path);
    return descriptor;
}
