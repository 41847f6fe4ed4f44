#include "base/output/folder.h"

#include "base/error.h"
#include "base/output/folder_internal.h"
#include "base/output/guard.h"
#include "base/output/staging.h"
#include "base/text.h"
#include "base/walk.h"

#include <errno.h>
#include <unistd.h>

bool ss_folder_make(OutputFolder *folder, const char *path) {
    if (access(path, F_OK) == 0 || errno != ENOENT)
        return g_mkdir_with_parents(path, 0777) == 0; /* which tells the cause if it is no folder */
    g_autofree char *parent = g_path_get_dirname(path);
    if (strcmp(parent, path) == 0 || !ss_folder_make(folder, parent))
        return false;
    if (mkdir(path, 0777) != 0)
        return errno == EEXIST;
    g_ptr_array_add(folder->made, g_strdup(path));
    return true;
}

static char *listed_source(const OutputFolder *folder, const char *source) {
    return source ? ss_relative_path(folder->path, source) : g_strdup("");
}

static void read_list(OutputFolder *folder) {
    g_clear_pointer(&folder->list, g_tree_unref);
    folder->list = ss_file_list_read(folder->list_path);
    FOR_EACH_LISTED(node, folder->list)
        if (strcmp(((const ListedFile *)g_tree_node_value(node))->kind, folder->set.kind) == 0)
            return;
    if (folder->set.adopt)
        folder->set.adopt(folder, folder->set.user);
}

void ss_folder_adopt(OutputFolder *folder, const char *name, const char *source, const char *fingerprint) {
    g_autofree char *path = g_build_filename(folder->path, name, NULL), *from = listed_source(folder, source);
    const ListedFile file = {(char *)name, (char *)folder->set.kind, from, (char *)fingerprint, ss_file_digest(path)};
    if (*file.digest.hex && !g_tree_lookup(folder->list, name))
        ss_file_list_put(folder->list, &file);
}

/* Writers that have lists of their own get stagings of their own, so that each finds what its forerunner left. */
static char *staging_key(const char *list) {
    return list ? g_path_get_basename(list) : g_strdup("");
}

void ss_folder_remove_unfinished(const char *path, const char *list) {
    g_autofree char *key = staging_key(list);
    ss_staging_remove_abandoned(path, key);
}

/* False with errno on failure. Another writer that gives up may remove the new folder again, hence the attempts. */
static bool open_staging(OutputFolder *folder) {
    g_autofree char *key = staging_key(folder->set.list);
    errno = ENOENT;
    for (int attempt = 0; *folder->path && attempt < 3 && errno == ENOENT; attempt++) {
        if (!ss_folder_make(folder, folder->path))
            continue;
        folder->staging_lock = ss_staging_claim(folder->path, key, S_IFDIR, &folder->staging);
        if (folder->staging_lock >= 0)
            return true;
    }
    return false;
}

bool ss_folder_open(OutputFolder *folder, const char *path, const OutputSet *set, shotseg_error *error) {
    *folder = (OutputFolder){g_strdup(path), *set, .list_lock = -1, .made = g_ptr_array_new_with_free_func(g_free),
                             .names = g_ptr_array_new_with_free_func(g_free)};
    folder->list_path = set->list ? g_strdup(set->list) : g_build_filename(path, FILE_LIST_NAME, NULL);
    if (!open_staging(folder)) {
        ss_cannot_write(path, error);
        ss_folder_close(folder);
        return false;
    }
    folder->source = listed_source(folder, set->source);
    read_list(folder);
    return true;
}

static char *lock_path(const OutputFolder *folder) {
    return g_strconcat(folder->list_path, ".lock", NULL);
}

bool ss_folder_lock(OutputFolder *folder, shotseg_error *error) {
    if (folder->list_lock >= 0)
        return true;
    g_autofree char *path = lock_path(folder), *parent = g_path_get_dirname(path);
    if (!ss_folder_make(folder, parent))
        return ss_cannot_write(parent, error);
    folder->list_lock = ss_lock_file(path);
    if (folder->list_lock < 0)
        return ss_cannot_write(folder->path, error);
    read_list(folder);
    folder->replaces_version = ss_replaces_version(folder);
    return true;
}

void ss_folder_close(OutputFolder *folder) {
    if (!folder->path)
        return;
    if (folder->staging) {
        ss_remove_tree(folder->staging);
        close(folder->staging_lock);
    }
    if (folder->list_lock >= 0) {
        g_autofree char *path = lock_path(folder);
        ss_unlock_file(path, folder->list_lock);
    }
    for (unsigned i = folder->made->len; i-- > 0;)
        rmdir(g_ptr_array_index(folder->made, i));
    g_free(folder->path);
    g_free(folder->source);
    g_free(folder->list_path);
    g_free(folder->staging);
    g_clear_pointer(&folder->list, g_tree_unref);
    g_ptr_array_unref(folder->made);
    g_ptr_array_unref(folder->names);
    *folder = (OutputFolder){0};
}

char *ss_staged_path(const OutputFolder *folder, unsigned index) {
    return g_strdup_printf("%s/%u", folder->staging, index);
}

char *ss_folder_stage(OutputFolder *folder, const char *name) {
    static GMutex naming;
    g_mutex_lock(&naming);
    const unsigned index = folder->names->len;
    g_ptr_array_add(folder->names, g_strdup(name));
    g_mutex_unlock(&naming);
    return ss_staged_path(folder, index);
}

bool ss_folder_fail(const OutputFolder *folder, const char *name, const char *cause, shotseg_error *error) {
    g_autofree char *path = g_build_filename(folder->path, name, NULL);
    return ss_fail(error, SHOTSEG_ERROR_OUTPUT, "%s: cannot write: %s", path, cause);
}

FILE *ss_folder_create(OutputFolder *folder, const char *name, shotseg_error *error) {
    g_autofree char *path = ss_folder_stage(folder, name);
    FILE *stream = fopen(path, "we");
    if (!stream)
        ss_folder_fail(folder, name, strerror(errno), error);
    return stream;
}

bool ss_folder_finish(const OutputFolder *folder, const char *name, FILE *stream, shotseg_error *error) {
    const bool failed_earlier = ferror(stream);
    if (fclose(stream) != 0 || failed_earlier)
        return ss_folder_fail(folder, name, strerror(errno), error);
    return true;
}

bool ss_folder_write(OutputFolder *folder, const char *name, const void *bytes, size_t size, shotseg_error *error) {
    FILE *stream = ss_folder_create(folder, name, error);
    if (!stream)
        return false;
    fwrite(bytes, 1, size, stream);
    return ss_folder_finish(folder, name, stream, error);
}

bool ss_folder_check(const char *path, const OutputSet *set, const char *const *names, shotseg_error *error) {
    OutputFolder folder;
    bool free_to_write = ss_folder_open(&folder, path, set, error);
    for (size_t i = 0; free_to_write && names[i]; i++)
        free_to_write = ss_folder_check_name(&folder, names[i], error);
    ss_folder_close(&folder);
    return free_to_write;
}

bool ss_folder_clear(const char *path, const OutputSet *set, shotseg_error *error) {
    if (!g_file_test(path, G_FILE_TEST_IS_DIR))
        return true;
    OutputFolder folder;
    if (!ss_folder_open(&folder, path, set, error))
        return false;
    const bool cleared = ss_folder_commit(&folder, error);
    ss_folder_close(&folder);
    rmdir(path);
    return cleared;
}
