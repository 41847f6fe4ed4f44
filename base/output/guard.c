#include "base/output/guard.h"

#include "base/error.h"
#include "base/walk.h"

#include <errno.h>
#include <fcntl.h>
#include <glib.h>
#include <unistd.h>

/* A member of an archive is named as if the archive were a folder, so this is the longest part that exists. */
static bool stat_input(const char *input, struct stat *status) {
    g_autofree char *path = g_strdup(input);
    while (stat(path, status) != 0) {
        char *slash = strrchr(path, '/');
        if (errno != ENOTDIR || !slash)
            return false;
        *slash = '\0';
    }
    return true;
}

bool ss_is_input(const char *path, const OutputGuard *guard) {
    struct stat target, input;
    if (!guard->inputs || stat(path, &target) != 0)
        return false;
    for (size_t i = 0; guard->inputs[i]; i++)
        if (stat_input(guard->inputs[i], &input) && ss_same_file(&target, &input))
            return true;
    return false;
}

bool ss_refuse_input(const char *path, const OutputGuard *guard, shotseg_error *error) {
    if (ss_is_input(path, guard))
        return ss_fail(error, SHOTSEG_ERROR_OUTPUT, "%s: the output would replace the input", path);
    return true;
}

bool ss_loses_corrections(const char *path, const OutputGuard *guard) {
    return guard->loses_corrections && guard->loses_corrections(guard->replacement, path);
}

static char *free_backup_name(const char *path) {
    char *name = g_strconcat(path, ".bak", NULL);
    struct stat status;
    for (int number = 2; lstat(name, &status) == 0; number++) {
        g_free(name);
        name = g_strdup_printf("%s.bak%d", path, number);
    }
    return name;
}

bool ss_set_aside(const char *path, const OutputGuard *guard, shotseg_error *error) {
    g_autofree char *backup = free_backup_name(path);
    if (rename(path, backup) != 0)
        return ss_cannot_write(backup, error);
    g_autofree char *remark = g_strdup_printf("%s: what it held is now in %s", path, backup);
    if (guard->on_remark)
        guard->on_remark(guard->user, remark);
    return true;
}

bool ss_cannot_write(const char *path, shotseg_error *error) {
    return ss_fail(error, SHOTSEG_ERROR_OUTPUT, "%s: cannot write: %s", path, strerror(errno));
}

bool ss_sync_path(const char *path) {
    const int descriptor = open(path, O_RDONLY | O_CLOEXEC);
    if (descriptor < 0)
        return errno == EACCES; /* a drop box may be written and not read */
    const int failure = fsync(descriptor) == 0 ? 0 : errno;
    close(descriptor);
    errno = failure;
    return !failure || failure == EINVAL; /* some file systems cannot sync a folder */
}
