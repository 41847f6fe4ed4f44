/* Deciding what a folder's new files may replace, and putting them there. */
#include "base/error.h"
#include "base/output/folder_internal.h"
#include "base/output/guard.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

/* What stands where a new file is to go. */
typedef enum {
    PLACE_FREE,      /* nothing, or nothing that would be lost */
    PLACE_LOADED,    /* the user's file that the new one was made from. It is replaced, and stays the user's */
    PLACE_OTHERS,    /* shotseg's file, but of another video or kind */
    PLACE_CORRECTED, /* a result with corrections that the new one lacks */
    PLACE_CHANGED,   /* shotseg's file, which someone has changed */
    PLACE_FOREIGN    /* the user's own file */
} Occupant;

typedef struct {
    const char *name;
    char *staged, *target;
    ContentDigest digest, replaced;
    Occupant occupant;
} NewFile;

static bool is_shared_name(const OutputSet *set, const char *name) {
    return set->shared_names && g_strv_contains(set->shared_names, name);
}

static bool has_same_place(const OutputFolder *folder, const ListedFile *file) {
    return *file->source && strcmp(file->source, folder->source) == 0;
}

/* A source that was moved is known by its name and fingerprint. Another fingerprint in the same place may be a new
 * version of it, or the next of many videos that pass through one temporary file. */
static bool has_same_source(const OutputFolder *folder, const ListedFile *file) {
    const char *fingerprint = folder->set.fingerprint;
    if (!fingerprint || folder->replaces_version)
        return has_same_place(folder, file);
    g_autofree char *listed_name = g_path_get_basename(file->source), *own_name = g_path_get_basename(folder->source);
    return strcmp(file->fingerprint, fingerprint) == 0 && strcmp(listed_name, own_name) == 0;
}

/* It is a new version if its files take the names of the old one's. */
bool ss_replaces_version(const OutputFolder *folder) {
    for (unsigned i = 0; i < folder->names->len; i++) {
        const ListedFile *file = g_tree_lookup(folder->list, g_ptr_array_index(folder->names, i));
        if (file && has_same_place(folder, file) && !is_shared_name(&folder->set, file->name))
            return true;
    }
    return false;
}

/* Whether an earlier run of the same set wrote it. */
static bool is_own(const OutputFolder *folder, const ListedFile *file) {
    if (strcmp(file->kind, folder->set.kind) != 0)
        return false;
    return !folder->set.shared_names || is_shared_name(&folder->set, file->name) || has_same_source(folder, file);
}

bool ss_folder_lists_for_other(const OutputFolder *folder, const char *name) {
    const ListedFile *file = g_tree_lookup(folder->list, name);
    return file && !is_own(folder, file);
}

/* An unchanged copy of some other result may be all that is left of its corrections. */
static bool is_last_copy(const OutputFolder *folder, const ListedFile *file, const char *path) {
    return !has_same_source(folder, file) && ss_loses_corrections(path, &folder->set.guard);
}

static Occupant occupant_of(const OutputFolder *folder, NewFile *file) {
    struct stat status;
    if (lstat(file->target, &status) != 0 || (S_ISREG(status.st_mode) && status.st_size == 0))
        return PLACE_FREE;
    const ListedFile *listed = g_tree_lookup(folder->list, file->name);
    file->replaced = ss_file_digest(file->target);
    const bool unchanged = ss_is_as_listed(listed, file->replaced);
    if (unchanged && !is_own(folder, listed))
        return PLACE_OTHERS;
    if (ss_same_digest(file->replaced, folder->set.loaded))
        return unchanged ? PLACE_FREE : PLACE_LOADED;
    if (unchanged)
        return is_last_copy(folder, listed, file->target) ? PLACE_CORRECTED : PLACE_FREE;
    if (ss_same_digest(file->replaced, file->digest))
        return PLACE_LOADED;
    if (ss_loses_corrections(file->target, &folder->set.guard))
        return PLACE_CORRECTED;
    return listed ? PLACE_CHANGED : PLACE_FOREIGN;
}

static bool check_place(const OutputFolder *folder, NewFile *file, shotseg_error *error) {
    static const char *const CAUSES[] = {
        [PLACE_OTHERS] =
            "exists already, and was made of something else; choose another folder or name, or add --force",
        [PLACE_CORRECTED] = "holds corrections, titles or notes that would be lost; move it away, or add --force",
        [PLACE_CHANGED] = "was changed after shotseg wrote it; move it away, or add --force",
        [PLACE_FOREIGN] = "exists already, and shotseg did not write it; move it away, or add --force"};
    if (!ss_refuse_input(file->target, &folder->set.guard, error))
        return false;
    if (g_file_test(file->target, G_FILE_TEST_IS_DIR))
        return ss_folder_fail(folder, file->name, strerror(EISDIR), error);
    file->occupant = occupant_of(folder, file);
    if (CAUSES[file->occupant] && !folder->set.guard.force)
        return ss_fail(error, SHOTSEG_ERROR_OUTPUT, "%s: %s", file->target, CAUSES[file->occupant]);
    return true;
}

static bool check_redo(const OutputFolder *folder, shotseg_error *error) {
    if (!folder->set.redo_needs_force || folder->set.guard.force)
        return true;
    FOR_EACH_LISTED(node, folder->list) {
        const ListedFile *file = g_tree_node_value(node);
        if (!is_own(folder, file) || is_shared_name(&folder->set, file->name))
            continue;
        g_autofree char *path = g_build_filename(folder->path, file->name, NULL);
        if (access(path, F_OK) == 0)
            return ss_fail(error, SHOTSEG_ERROR_OUTPUT, "%s: exists already; --force replaces the %s of this video",
                           path, file->kind);
    }
    return true;
}

bool ss_folder_check_name(OutputFolder *folder, const char *name, shotseg_error *error) {
    if (is_shared_name(&folder->set, name) && !check_redo(folder, error))
        return false;
    g_autofree char *target = g_build_filename(folder->path, name, NULL);
    return check_place(folder, &(NewFile){name, .target = target}, error);
}

static void clear_new_file(void *item) {
    g_free(((NewFile *)item)->staged);
    g_free(((NewFile *)item)->target);
}

/* Asking for all to be written before waiting for any lets the disk do them together. */
static void start_syncing(const char *path) {
    const int descriptor = open(path, O_RDONLY | O_CLOEXEC);
    if (descriptor < 0)
        return;
    sync_file_range(descriptor, 0, 0, SYNC_FILE_RANGE_WRITE);
    close(descriptor);
}

static bool sync_staged(const OutputFolder *folder, GArray *files, shotseg_error *error) {
    for (unsigned i = 0; i < folder->names->len; i++) {
        const char *name = g_ptr_array_index(folder->names, i);
        NewFile file = {name, ss_staged_path(folder, i), g_build_filename(folder->path, name, NULL)};
        start_syncing(file.staged);
        file.digest = ss_file_digest(file.staged);
        g_array_append_val(files, file);
    }
    for (unsigned i = 0; i < files->len; i++) {
        const NewFile *file = &g_array_index(files, NewFile, i);
        if (!ss_sync_path(file->staged))
            return ss_cannot_write(file->target, error);
    }
    return true;
}

/* Finds whatever would stop a move, before the first is made. */
static bool check_all(OutputFolder *folder, GArray *files, shotseg_error *error) {
    if (!check_redo(folder, error))
        return false;
    for (unsigned i = 0; i < files->len; i++) {
        NewFile *file = &g_array_index(files, NewFile, i);
        g_autofree char *parent = g_path_get_dirname(file->target);
        if (!ss_folder_make(folder, parent) || access(parent, W_OK) != 0)
            return ss_cannot_write(file->target, error);
        if (access(file->target, F_OK) != 0 && errno != ENOENT)
            return ss_cannot_write(file->target, error);
        if (!check_place(folder, file, error))
            return false;
    }
    return true;
}

static bool is_users(const NewFile *file) {
    return file->occupant >= PLACE_CORRECTED;
}

/* While the files move, the list vouches for the old content and the new, so that a kill leaves neither as the user's.
 */
static void list_new_files(OutputFolder *folder, const GArray *files) {
    for (unsigned i = 0; i < files->len; i++) {
        const NewFile *file = &g_array_index(files, NewFile, i);
        const bool stays_users = file->occupant == PLACE_LOADED && ss_same_digest(file->replaced, folder->set.loaded);
        if (stays_users)
            continue;
        ListedFile listed = {(char *)file->name, (char *)folder->set.kind, folder->source,
                             (char *)folder->set.fingerprint, file->digest};
        if (!is_users(file))
            listed.older = file->replaced;
        ss_file_list_put(folder->list, &listed);
    }
}

static bool move_all(const OutputFolder *folder, const GArray *files, shotseg_error *error) {
    g_autoptr(GHashTable) parents = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (unsigned i = 0; i < files->len; i++) {
        const NewFile *file = &g_array_index(files, NewFile, i);
        if (is_users(file) && !ss_set_aside(file->target, &folder->set.guard, error))
            return false;
        if (rename(file->staged, file->target) != 0)
            return ss_cannot_write(file->target, error);
        g_hash_table_add(parents, g_path_get_dirname(file->target));
    }
    g_autofree const char **paths = (const char **)g_hash_table_get_keys_as_array(parents, NULL);
    for (size_t i = 0; paths[i]; i++)
        if (!ss_sync_path(paths[i]))
            return ss_cannot_write(paths[i], error);
    return true;
}

/* Also removes the subfolders that this leaves empty. */
static void remove_file(const OutputFolder *folder, const char *name) {
    g_autofree char *path = g_build_filename(folder->path, name, NULL);
    char *inside = path + strlen(path) - strlen(name);
    unlink(path);
    for (char *slash = strrchr(inside, '/'); slash; slash = strrchr(inside, '/')) {
        *slash = '\0';
        rmdir(path);
    }
}

/* Whether it is gone. A changed file stays on the list, which is how it is known to be the user's work. */
static bool remove_if_unchanged(const OutputFolder *folder, const ListedFile *file) {
    g_autofree char *path = g_build_filename(folder->path, file->name, NULL);
    const OutputGuard *guard = &folder->set.guard;
    const bool unchanged = ss_is_as_listed(file, ss_file_digest(path));
    if (unchanged && !ss_is_input(path, guard) && !is_last_copy(folder, file, path))
        remove_file(folder, file->name);
    if (access(path, F_OK) != 0)
        return true;
    g_autofree char *remark = g_strdup_printf("%s: is of an earlier run, and was kept because %s", path,
                                              unchanged ? "it is still needed" : "it has been changed");
    if (guard->on_remark)
        guard->on_remark(guard->user, remark);
    return false;
}

/* Returns whether the list has changed. */
static bool remove_stale(OutputFolder *folder) {
    g_autoptr(GHashTable) current = g_hash_table_new(g_str_hash, g_str_equal);
    for (unsigned i = 0; i < folder->names->len; i++)
        g_hash_table_add(current, g_ptr_array_index(folder->names, i));
    g_autoptr(GPtrArray) gone = g_ptr_array_new();
    bool changed = false;
    FOR_EACH_LISTED(node, folder->list) {
        ListedFile *file = g_tree_node_value(node);
        if (g_hash_table_contains(current, file->name)) {
            changed |= *file->older.hex != '\0';
            file->older = (ContentDigest){""};
        } else if (!folder->set.adds && is_own(folder, file) && remove_if_unchanged(folder, file)) {
            g_ptr_array_add(gone, file->name);
        }
    }
    for (unsigned i = 0; i < gone->len; i++)
        g_tree_remove(folder->list, g_ptr_array_index(gone, i));
    return changed || gone->len;
}

bool ss_folder_commit(OutputFolder *folder, shotseg_error *error) {
    g_autoptr(GArray) files = g_array_new(FALSE, FALSE, sizeof(NewFile));
    g_array_set_clear_func(files, clear_new_file);
    if (!sync_staged(folder, files, error))
        return false;
    if (!ss_folder_lock(folder, error))
        return false;
    if (!check_all(folder, files, error))
        return false;
    list_new_files(folder, files);
    if (!ss_file_list_write(folder->list, folder->list_path, error))
        return false;
    if (!move_all(folder, files, error))
        return false;
    g_ptr_array_set_size(folder->made, 0);
    if (!remove_stale(folder))
        return true;
    return ss_file_list_write(folder->list, folder->list_path, error);
}
