#include "export/clips/webdataset.h"

#include "base/output/append.h"
#include "base/output/staging.h"
#include "export/clips/manifest.h"
#include "export/lists/tags.h"

#include <archive.h>
#include <archive_entry.h>
#include <errno.h>
#include <fcntl.h>
#include <unistd.h>

static const char SAMPLE_FORMAT[] = "shotseg-sample/1";

enum { TAR_BLOCK = 512, LARGEST_DESCRIPTION = 1 << 20 };

typedef struct {
    int64_t start, end;
} ByteRange;

/* What a shard holds already. */
typedef struct {
    const char *path;
    const shotseg_video *video; /* whose clips are to be added, or NULL */
    const SplitSettings *settings;
    GHashTable *new_names; /* of the clips that are to be added */
    int file;              /* -1 if there is no shard yet */
    GArray *replaced;      /* a ByteRange for each sample of this video */
    GHashTable *sources;   /* the paths of all its videos */
    int64_t end;           /* of its last member */
} ShardContents;

/* The description in the current member; NULL if that is something else. */
static json_t *read_description(struct archive *tar, struct archive_entry *entry) {
    const char *name = archive_entry_pathname(entry);
    const int64_t size = archive_entry_size(entry);
    if (!name || !g_str_has_suffix(name, ".json") || size <= 0 || size > LARGEST_DESCRIPTION)
        return NULL;
    g_autofree char *text = g_malloc((size_t)size);
    if (archive_read_data(tar, text, (size_t)size) != size)
        return NULL;
    json_auto_t *description = json_loadb(text, (size_t)size, 0, NULL);
    return strcmp(ss_text_of(description, "format"), SAMPLE_FORMAT) == 0 ? json_incref(description) : NULL;
}

/* A batch names its videos by absolute paths. Elsewhere one name may stand for different videos, and one video may
 * have different names. */
static bool is_of_this_video(const ShardContents *shard, const json_t *description, bool name_taken) {
    g_autofree char *source = ss_path_in_json(description, "source");
    const char *fingerprint = shard->video->fingerprint;
    const bool same_path = g_strcmp0(source, shard->video->path) == 0;
    const bool same_content = strcmp(ss_text_of(description, "fingerprint"), fingerprint ? fingerprint : "") == 0;
    if (same_path)
        return same_content || shard->settings->owns_folder;
    return same_content && fingerprint && name_taken;
}

/* Sets `replace` if the sample is to give way to the new ones. */
static bool judge_sample(const ShardContents *shard, const json_t *description, bool *replace, shotseg_error *error) {
    g_autofree char *name = ss_path_in_json(description, "file");
    const bool name_taken = g_hash_table_contains(shard->new_names, name);
    *replace = is_of_this_video(shard, description, name_taken);
    if (name_taken && !*replace)
        return ss_fail(error, SHOTSEG_ERROR_OUTPUT, "%s: has a clip %s of another video; choose another --name",
                       shard->path, name);
    if (*replace && !shard->settings->guard.force && !shard->settings->owns_folder)
        return ss_fail(error, SHOTSEG_ERROR_OUTPUT, "%s: has clips of this video already; --force replaces them",
                       shard->path);
    return true;
}

static bool not_our_shard(const ShardContents *shard, shotseg_error *error) {
    return ss_fail(error, SHOTSEG_ERROR_OUTPUT, "%s: exists, and is not a whole shard of shotseg's; name another",
                   shard->path);
}

static bool scan_members(ShardContents *shard, struct archive *tar, shotseg_error *error) {
    int members_to_replace = 0;
    int64_t replaced_from = 0;
    for (;;) {
        struct archive_entry *entry;
        const int status = archive_read_next_header(tar, &entry);
        const int64_t position = archive_read_header_position(tar);
        if (members_to_replace > 0 && --members_to_replace == 0) {
            const ByteRange range = {replaced_from, position};
            g_array_append_val(shard->replaced, range);
        }
        shard->end = position;
        if (status == ARCHIVE_EOF)
            return true;
        if (status < ARCHIVE_WARN)
            return not_our_shard(shard, error);
        json_auto_t *description = read_description(tar, entry);
        if (!description && position == 0)
            return not_our_shard(shard, error);
        if (!description)
            continue;
        g_hash_table_add(shard->sources, ss_path_in_json(description, "source"));
        bool replace = false;
        if (shard->video && !judge_sample(shard, description, &replace, error))
            return false;
        if (replace) { /* the description, and the clip after it */
            members_to_replace = 2;
            replaced_from = position;
        }
    }
}

static bool scan(ShardContents *shard, shotseg_error *error) {
    shard->file = open(shard->path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    if (shard->file < 0 && errno == ENOENT)
        return true;
    if (shard->file < 0)
        return ss_fail(error, SHOTSEG_ERROR_OUTPUT, "%s: cannot read: %s", shard->path, strerror(errno));
    if (!g_file_test(shard->path, G_FILE_TEST_IS_REGULAR))
        return not_our_shard(shard, error);
    struct archive *tar = archive_read_new();
    if (!tar)
        return ss_out_of_memory(error);
    archive_read_support_format_tar(tar);
    archive_read_support_format_empty(tar);
    const bool opened = archive_read_open_fd(tar, shard->file, TAR_BLOCK * 8) == ARCHIVE_OK;
    const bool scanned = opened ? scan_members(shard, tar, error) : not_our_shard(shard, error);
    archive_read_free(tar);
    return scanned;
}

/* Close it also on failure. */
static bool open_contents(ShardContents *shard, const char *path, const shotseg_video *video,
                          const SplitSettings *settings, const Split *split, shotseg_error *error) {
    *shard = (ShardContents){path,
                             video,
                             settings,
                             g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL),
                             -1,
                             g_array_new(FALSE, FALSE, sizeof(ByteRange)),
                             g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL)};
    for (size_t i = 0; split && i < split->clips.count; i++)
        g_hash_table_add(shard->new_names, g_strdup(split->clips.items[i].name));
    return scan(shard, error);
}

static void close_contents(ShardContents *shard) {
    if (shard->file >= 0)
        close(shard->file);
    g_hash_table_unref(shard->new_names);
    g_hash_table_unref(shard->sources);
    g_array_unref(shard->replaced);
}

bool ss_check_webdataset(const char *path, const shotseg_video *video, const SplitSettings *settings,
                         const Split *split, shotseg_error *error) {
    const OutputGuard guard = {.inputs = settings->guard.inputs};
    if (g_file_test(path, G_FILE_TEST_EXISTS) && !ss_file_check(path, &guard, error))
        return false;
    ShardContents shard;
    const bool usable = open_contents(&shard, path, video, settings, split, error);
    close_contents(&shard);
    return usable;
}

GHashTable *ss_webdataset_sources(const char *path, shotseg_error *error) {
    ShardContents shard;
    GHashTable *sources = open_contents(&shard, path, NULL, NULL, NULL, error) ? g_hash_table_ref(shard.sources) : NULL;
    close_contents(&shard);
    return sources;
}

/* Without an owner or a time, so that the same clips give the same shard. */
static bool add_member(struct archive *tar, const char *name, const void *bytes, size_t size) {
    struct archive_entry *entry = archive_entry_new();
    if (!entry)
        return false;
    archive_entry_copy_pathname(entry, name);
    archive_entry_set_mode(entry, AE_IFREG | 0644);
    archive_entry_set_size(entry, (int64_t)size);
    const int status = archive_write_header(tar, entry);
    archive_entry_free(entry);
    if (status < ARCHIVE_WARN)
        return false;
    for (size_t done = 0; done < size;) {
        const ssize_t written = archive_write_data(tar, (const char *)bytes + done, size - done);
        if (written <= 0)
            return false;
        done += (size_t)written;
    }
    return true;
}

static bool add_description(struct archive *tar, const Split *split, const Clip *clip, json_t *entry) {
    json_auto_t *description =
        json_pack("{ss ss?}", "format", SAMPLE_FORMAT, "fingerprint", split->result->video.fingerprint);
    if (json_object_update(description, entry) != 0)
        return false;
    char *text = json_dumps(description, JSON_REAL_PRECISION(15));
    if (!text)
        return false;
    g_autofree char *key = g_strndup(clip->name, (size_t)(strrchr(clip->name, '.') - clip->name));
    g_autofree char *name = g_strconcat(key, ".json", NULL);
    const bool added = add_member(tar, name, text, strlen(text));
    free(text);
    return added;
}

static bool add_sample(struct archive *tar, const Split *split, const Clip *clip, json_t *entry) {
    if (!add_description(tar, split, clip, entry))
        return false;
    g_autoptr(GMappedFile) file = g_mapped_file_new(clip->staged, FALSE, NULL);
    if (!file)
        return false;
    unlink(clip->staged); /* so that the disk need not hold it a third time */
    return add_member(tar, clip->name, g_mapped_file_get_contents(file), g_mapped_file_get_length(file));
}

/* A tar of the new samples alone. GNU's format takes names of any length and encoding. False with errno on failure. */
static bool write_samples(const char *path, const Split *split, const json_t *manifest) {
    struct archive *tar = archive_write_new();
    if (!tar)
        return false;
    archive_write_set_format_gnutar(tar);
    archive_write_set_bytes_in_last_block(tar, TAR_BLOCK);
    bool written = archive_write_open_filename(tar, path) == ARCHIVE_OK;
    for (size_t i = 0; written && i < split->clips.count; i++)
        written = add_sample(tar, split, &split->clips.items[i], json_array_get(json_object_get(manifest, "clips"), i));
    if (written)
        written = archive_write_close(tar) == ARCHIVE_OK;
    const int cause = archive_errno(tar) > 0 ? archive_errno(tar) : errno;
    archive_write_free(tar);
    errno = cause;
    return written;
}

/* The members that stay, and then the new ones. False with errno on failure. */
static bool copy_members(const ShardContents *shard, const char *samples, FILE *stream) {
    int64_t place = 0;
    for (guint i = 0; i < shard->replaced->len; i++) {
        const ByteRange range = g_array_index(shard->replaced, ByteRange, i);
        if (!ss_copy_bytes(shard->file, place, range.start - place, stream))
            return false;
        place = range.end;
    }
    if (!ss_copy_bytes(shard->file, place, shard->end - place, stream))
        return false;
    const int file = open(samples, O_RDONLY | O_CLOEXEC);
    if (file < 0)
        return false;
    const bool copied = ss_copy_bytes(file, 0, INT64_MAX, stream);
    close(file);
    return copied;
}

static bool cannot_write(const char *path, shotseg_error *error) {
    return ss_fail(error, SHOTSEG_ERROR_OUTPUT, "%s: cannot write: %s", path, strerror(errno));
}

static bool put_samples(const ShardContents *shard, const char *samples, shotseg_error *error) {
    if (shard->file >= 0 && !shard->replaced->len)
        return ss_file_append(shard->path, shard->end, samples, TAR_BLOCK, error);
    OutputFile file;
    if (!ss_file_open(&file, shard->path, error))
        return false;
    if (copy_members(shard, samples, file.stream))
        return ss_file_commit(&file, error);
    cannot_write(shard->path, error);
    ss_file_discard(&file);
    return false;
}

bool ss_add_to_webdataset(const char *path, const Split *split, const json_t *manifest, shotseg_error *error) {
    g_autofree char *name = g_path_get_basename(path);
    g_autofree char *samples = ss_folder_stage(split->folder, name);
    if (!write_samples(samples, split, manifest))
        return cannot_write(path, error);
    g_autofree char *lock_path = g_strdup_printf("%s/.%s.lock", split->folder->path, name);
    const int lock = ss_lock_file(lock_path);
    if (lock < 0)
        return cannot_write(path, error);
    ShardContents shard;
    bool added = open_contents(&shard, path, &split->result->video, split->settings, split, error);
    if (added)
        added = put_samples(&shard, samples, error);
    close_contents(&shard);
    ss_unlock_file(lock_path, lock);
    return added;
}
