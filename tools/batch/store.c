#include "tools/batch/store.h"

#include "base/error.h"
#include "base/output/file.h"
#include "base/output/guard.h"
#include "tools/batch/names.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

bool ss_store_create(const char *folder, shotseg_error *error) {
    g_autofree char *records = ss_store_records(folder);
    if (g_mkdir_with_parents(records, 0777) != 0)
        return ss_cannot_write(folder, error);
    return true;
}

char *ss_store_output(const char *folder, const char *name, const char *suffix) {
    return g_strconcat(folder, "/", name, suffix, NULL);
}

char *ss_store_records(const char *folder) {
    return g_build_filename(folder, STATE_FOLDER, "records", NULL);
}

static char *record_path(const char *folder, const char *name) {
    const Digest digest = ss_digest("%s", name);
    return g_strdup_printf("%s/" STATE_FOLDER "/records/%.2s/%s", folder, digest.hex, digest.hex + 2);
}

char *ss_store_file_list(const char *folder, const char *name) {
    const Digest digest = ss_digest("%s", name);
    return g_strdup_printf("%s/" STATE_FOLDER "/files/%.2s/%s", folder, digest.hex, digest.hex + 2);
}

bool ss_store_read(const char *folder, const char *name, Record *record) {
    g_autofree char *path = record_path(folder, name);
    if (!ss_record_read(path, record))
        return false;
    return strcmp(record->name, name) == 0;
}

void ss_store_forget(const char *folder, const char *name) {
    g_autofree char *path = record_path(folder, name);
    unlink(path);
}

/* Without fsync: state lost with the power only costs a look at the result. */
static bool write_text(const char *path, const char *text, shotseg_error *error) {
    g_autofree char *parent = g_path_get_dirname(path);
    OutputFile file;
    if (g_mkdir_with_parents(parent, 0777) != 0)
        return ss_cannot_write(parent, error);
    if (!ss_file_open(&file, path, error))
        return false;
    file.unsynced = true;
    fprintf(file.stream, "%s\n", text);
    return ss_file_commit(&file, error);
}

bool ss_store_write(const char *folder, const Record *record, shotseg_error *error) {
    g_autofree char *text = ss_record_text(record), *path = record_path(folder, record->name);
    if (!text)
        return ss_out_of_memory(error);
    return write_text(path, text, error);
}

/* Each name locks one byte of one empty file. Where the file system has no locks, work may be done twice. */
bool ss_store_lock(const char *folder, const char *name, int *lock, shotseg_error *error) {
    g_autofree char *path = g_build_filename(folder, STATE_FOLDER, "lock", NULL);
    *lock = open(path, O_RDWR | O_CREAT | O_CLOEXEC, 0666);
    if (*lock < 0)
        return ss_cannot_write(folder, error);
    const struct flock byte = {.l_type = F_WRLCK, .l_start = (off_t)(ss_digest("%s", name).number >> 2), .l_len = 1};
    if (fcntl(*lock, F_OFD_SETLK, &byte) != 0 && (errno == EAGAIN || errno == EACCES)) {
        close(*lock);
        *lock = -1;
    }
    return true;
}

void ss_store_unlock(int lock) {
    fcntl(lock, F_OFD_SETLK, &(struct flock){.l_type = F_UNLCK}); /* a worker may have inherited the descriptor */
    close(lock);
}

static char *shard_path(const char *folder, Shard shard) {
    return g_strdup_printf("%s/" STATE_FOLDER "/shards/%d-of-%d.ended", folder, shard.index, shard.count);
}

static char *count_path(const char *folder) {
    return g_build_filename(folder, STATE_FOLDER, "shards", "count", NULL);
}

bool ss_store_mark_shard(const char *folder, Shard shard, bool ended, shotseg_error *error) {
    g_autofree char *path = shard_path(folder, shard);
    g_autofree char *latest = count_path(folder);
    g_autofree char *count = g_strdup_printf("%d", shard.count);
    if (ended)
        return write_text(path, "", error);
    if (unlink(path) != 0 && errno != ENOENT)
        return ss_cannot_write(folder, error);
    return write_text(latest, count, error);
}

GArray *ss_store_open_shards(const char *folder, int *count) {
    g_autofree char *latest = count_path(folder);
    g_autofree char *text = NULL;
    *count = g_file_get_contents(latest, &text, NULL, NULL) ? (int)MIN(strtoul(text, NULL, 10), MOST_SHARDS) : 0;
    GArray *indices = g_array_new(FALSE, FALSE, sizeof(int));
    for (int i = 0; i < *count; i++) {
        g_autofree char *path = shard_path(folder, (Shard){i, *count});
        if (access(path, F_OK) != 0)
            g_array_append_val(indices, i);
    }
    return indices;
}
