#include "base/output/file.h"

#include "base/error.h"
#include "base/output/guard.h"
#include "base/output/staging.h"

#include <errno.h>
#include <glib.h>
#include <stdlib.h>
#include <unistd.h>

static bool is_standard_output(const char *path) {
    return !path || strcmp(path, "-") == 0;
}

static bool give_up(OutputFile *file, shotseg_error *error) {
    ss_cannot_write(file->path, error);
    ss_file_discard(file);
    return false;
}

static bool check_guard(const char *path, const OutputGuard *guard, shotseg_error *error) {
    if (!ss_refuse_input(path, guard, error))
        return false;
    if (!guard->force && ss_loses_corrections(path, guard))
        return ss_fail(
            error, SHOTSEG_ERROR_OUTPUT,
            "%s: holds corrections, titles or notes that would be lost; choose another name, or move it away", path);
    return true;
}

bool ss_file_check(const char *path, const OutputGuard *guard, shotseg_error *error) {
    if (is_standard_output(path))
        return true;
    if (!check_guard(path, guard, error))
        return false;
    struct stat status;
    if (stat(path, &status) == 0 && S_ISFIFO(status.st_mode)) /* opening and closing it would end its reader */
        return true;
    OutputFile file;
    if (!ss_file_open(&file, path, error))
        return false;
    ss_file_discard(&file);
    return true;
}

/* NULL with errno on failure. */
static FILE *open_temporary(OutputFile *file, mode_t mode) {
    char resolved[PATH_MAX];
    file->target = g_strdup(realpath(file->path, resolved) ? resolved : file->path);
    g_autofree char *folder = g_path_get_dirname(file->target), *name = g_path_get_basename(file->target);
    const int descriptor = ss_staging_claim(folder, name, mode, &file->temporary);
    if (descriptor < 0)
        return NULL;
    FILE *stream = fdopen(descriptor, "w");
    if (!stream)
        close(descriptor);
    return stream;
}

bool ss_file_open(OutputFile *file, const char *path, shotseg_error *error) {
    if (is_standard_output(path)) {
        *file = (OutputFile){.stream = stdout, .path = g_strdup("standard output")};
        return true;
    }
    *file = (OutputFile){.path = g_strdup(path)};
    struct stat status;
    if (stat(path, &status) != 0)
        file->stream = open_temporary(file, 0666);
    else if (S_ISREG(status.st_mode))
        file->stream = open_temporary(file, status.st_mode & 0777);
    else
        file->stream = fopen(path, "we");
    if (!file->stream)
        return give_up(file, error);
    return true;
}

bool ss_file_flush(OutputFile *file, shotseg_error *error) {
    if (fflush(file->stream) != 0 || ferror(file->stream))
        return give_up(file, error);
    if (file->temporary && !file->unsynced && fsync(fileno(file->stream)) != 0)
        return give_up(file, error);
    return true;
}

/* The file has been flushed. */
static bool give_name(OutputFile *file, shotseg_error *error) {
    if (file->temporary && rename(file->temporary, file->target) != 0)
        return give_up(file, error);
    g_clear_pointer(&file->temporary, g_free);
    ss_file_discard(file);
    return true;
}

bool ss_file_commit(OutputFile *file, shotseg_error *error) {
    if (!ss_file_flush(file, error))
        return false;
    return give_name(file, error);
}

bool ss_files_commit(OutputFile *files, const OutputGuard *guards, size_t count, shotseg_error *error) {
    for (size_t i = 0; i < count; i++) {
        if (!ss_file_flush(&files[i], error))
            return false;
        if (files[i].temporary && !check_guard(files[i].path, &guards[i], error))
            return false;
    }
    for (size_t i = 0; i < count; i++) {
        const bool in_the_way =
            files[i].temporary && guards[i].force && ss_loses_corrections(files[i].path, &guards[i]);
        if (in_the_way && !ss_set_aside(files[i].target, &guards[i], error))
            return false;
        if (!give_name(&files[i], error))
            return false;
    }
    return true;
}

void ss_file_discard(OutputFile *file) {
    if (file->temporary)
        unlink(file->temporary); /* while it is still locked */
    if (file->stream && file->stream != stdout)
        fclose(file->stream);
    g_free(file->path);
    g_free(file->target);
    g_free(file->temporary);
    *file = (OutputFile){0};
}
