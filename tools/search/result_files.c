#include "tools/search/result_files.h"

#include "base/walk.h"
#include "tools/batch/names.h"

#include <stdio.h>

typedef struct {
    GArray *files;
    GPtrArray *unlisted;
} FileListing;

/* Another version may describe the same shots in other words. */
FileStamp ss_file_stamp(const struct stat *status) {
    FileStamp stamp;
    snprintf(stamp.text, sizeof stamp.text, "%s %jx %jx %jx.%lx", shotseg_version(), (uintmax_t)status->st_ino,
             (uintmax_t)status->st_size, (uintmax_t)status->st_ctim.tv_sec, status->st_ctim.tv_nsec);
    return stamp;
}

static WalkStep visit(void *user, const Entry *entry) {
    FileListing *listing = user;
    const char *slash = strrchr(entry->relative, '/'), *name = slash ? slash + 1 : entry->relative;
    const bool is_folder = S_ISDIR(entry->status.st_mode);
    const bool is_derived = g_str_has_suffix(name, STORYBOARD_SUFFIX) || g_str_has_suffix(name, CLIPS_SUFFIX);
    if (is_folder && (is_derived || g_str_has_prefix(name, STATE_FOLDER) || g_str_equal(name, ".git")))
        return WALK_PAST_FOLDER;
    if (entry->failure && (is_folder || g_str_has_suffix(name, RESULT_SUFFIX))) {
        g_ptr_array_add(listing->unlisted, g_strdup_printf("%s: %s", entry->path, g_strerror(entry->failure)));
    } else if (S_ISREG(entry->status.st_mode) && g_str_has_suffix(name, RESULT_SUFFIX)) {
        char *path = g_strdup(entry->path);
        const ResultFile file = {path, path + strlen(path) - strlen(entry->relative), ss_file_stamp(&entry->status)};
        g_array_append_val(listing->files, file);
    }
    return WALK_ON;
}

static void clear_file(void *file) {
    g_free(((ResultFile *)file)->path);
}

GArray *ss_result_files(const char *folder, GPtrArray *unlisted) {
    FileListing listing = {g_array_new(FALSE, FALSE, sizeof(ResultFile)), unlisted};
    g_array_set_clear_func(listing.files, clear_file);
    ss_walk(folder, visit, &listing);
    return listing.files;
}
