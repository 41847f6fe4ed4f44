#include "export/clips/shards/webdataset.h"

#include "base/output/append.h"
#include "base/output/guard.h"
#include "base/output/staging.h"
#include "result/json.h"

#include <archive.h>
#include <archive_entry.h>
#include <errno.h>
#include <fcntl.h>
#include <unistd.h>

/* A video whose clips are to be added, and the samples that give way to them. */
typedef struct {
    const shotseg_video *video;
    const SplitSettings *settings;
    GHashTable *new_names;
    const ShardContents *shard; /* that holds those samples; NULL if there are none */
    GPtrArray *replaced;
} Addition;

/* A batch names its videos by absolute paths. Elsewhere one name may stand for different videos, and one video may
 * have different names. */
static bool is_of_this_video(const Addition *addition, const ShardSample *sample, bool name_taken) {
    const char *fingerprint = addition->video->fingerprint;
    const bool same_content = strcmp(sample->fingerprint, fingerprint ? fingerprint : "") == 0;
    if (g_strcmp0(sample->source, addition->video->path) == 0)
        return same_content || addition->settings->owns_folder;
    return same_content && fingerprint && name_taken;
}

static bool judge_sample(Addition *addition, const ShardContents *shard, ShardSample *sample, shotseg_error *error) {
    const bool name_taken = g_hash_table_contains(addition->new_names, sample->name);
    if (!is_of_this_video(addition, sample, name_taken)) {
        if (name_taken)
            return ss_fail(error, SHOTSEG_ERROR_OUTPUT, "%s: has a clip %s of another video; choose another --name",
                           shard->path, sample->name);
        return true;
    }
    if (!addition->settings->guard.force && !addition->settings->owns_folder)
        return ss_fail(error, SHOTSEG_ERROR_OUTPUT, "%s: has clips of this video already; --force replaces them",
                       shard->path);
    if (addition->shard && addition->shard != shard)
        return ss_fail(error, SHOTSEG_ERROR_OUTPUT, "%s: has clips of this video, and so has %s; remove one of them",
                       shard->path, addition->shard->path);
    addition->shard = shard;
    g_ptr_array_add(addition->replaced, sample);
    return true;
}

static bool may_concern(const Addition *addition, const ShardContents *shard) {
    GHashTableIter names;
    g_hash_table_iter_init(&names, addition->new_names);
    for (void *name; g_hash_table_iter_next(&names, &name, NULL);)
        if (g_hash_table_contains(shard->names, name))
            return true;
    return addition->video->path && g_hash_table_contains(shard->sources, addition->video->path);
}

/* Free the addition also on failure. */
static bool plan_addition(Addition *addition, const ShardSeries *series, const shotseg_video *video,
                          const SplitSettings *settings, const Split *split, shotseg_error *error) {
    *addition = (Addition){video, settings, g_hash_table_new(g_str_hash, g_str_equal), .replaced = g_ptr_array_new()};
    for (size_t i = 0; split && i < split->clips.count; i++)
        g_hash_table_add(addition->new_names, split->clips.items[i].name);
    for (guint i = 0; i < series->shards->len; i++) {
        const ShardContents *shard = series->shards->pdata[i];
        if (!may_concern(addition, shard))
            continue;
        for (guint sample = 0; sample < shard->samples->len; sample++)
            if (!judge_sample(addition, shard, shard->samples->pdata[sample], error))
                return false;
    }
    return true;
}

static void free_addition(Addition *addition) {
    g_hash_table_unref(addition->new_names);
    g_ptr_array_unref(addition->replaced);
}

bool ss_check_webdataset(const ShardSeries *series, const shotseg_video *video, const SplitSettings *settings,
                         const Split *split, shotseg_error *error) {
    const OutputGuard guard = {.inputs = settings->guard.inputs};
    for (guint i = 0; i < series->shards->len; i++) {
        const char *path = ((const ShardContents *)series->shards->pdata[i])->path;
        const bool last = i + 1 == series->shards->len;
        if (!(last ? ss_file_check(path, &guard, error) : ss_refuse_input(path, &guard, error)))
            return false;
    }
    if (!video)
        return true;
    Addition addition;
    const bool usable = plan_addition(&addition, series, video, settings, split, error);
    free_addition(&addition);
    return usable;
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

/* The bytes from `start` to `end` of a file. False with errno on failure. */
static bool copy_part(const char *path, int64_t start, int64_t end, FILE *stream) {
    if (start == end)
        return true;
    const int file = open(path, O_RDONLY | O_CLOEXEC);
    if (file < 0)
        return false;
    const bool copied = ss_copy_bytes(file, start, end - start, stream);
    close(file);
    return copied;
}

/* The members of the addition's shard that stay. False with errno on failure. */
static bool copy_staying(const Addition *addition, FILE *stream) {
    const ShardContents *shard = addition->shard;
    if (!shard)
        return true;
    int64_t place = 0;
    for (guint i = 0; i < addition->replaced->len; i++) {
        const ShardSample *sample = addition->replaced->pdata[i];
        if (!copy_part(shard->path, place, sample->start, stream))
            return false;
        place = sample->end;
    }
    return copy_part(shard->path, place, shard->end, stream);
}

static bool cannot_write(const char *path, shotseg_error *error) {
    return ss_fail(error, SHOTSEG_ERROR_OUTPUT, "%s: cannot write: %s", path, strerror(errno));
}

static bool write_anew(const char *path, const Addition *addition, const char *samples, shotseg_error *error) {
    OutputFile file;
    if (!ss_file_open(&file, path, error))
        return false;
    bool copied = copy_staying(addition, file.stream);
    if (copied)
        copied = copy_part(samples, 0, INT64_MAX, file.stream);
    if (copied)
        return ss_file_commit(&file, error);
    cannot_write(path, error);
    ss_file_discard(&file);
    return false;
}

/* The last shard, unless there is none or the samples would make it too large. */
static const ShardContents *shard_with_room(const ShardSeries *series, const Addition *addition, const char *samples) {
    if (!series->shards->len)
        return NULL;
    const ShardContents *last = series->shards->pdata[series->shards->len - 1];
    struct stat added = {0};
    stat(samples, &added);
    const bool fits = (double)(last->end + added.st_size) <= addition->settings->shard_megabytes * 1e6;
    const bool adds_nothing = !g_hash_table_size(addition->new_names);
    return !series->numbered || fits || adds_nothing || !last->end ? last : NULL;
}

static bool put_samples(const ShardSeries *series, const Addition *addition, const char *samples, json_t *manifest,
                        shotseg_error *error) {
    const ShardContents *shard = addition->shard ? addition->shard : shard_with_room(series, addition, samples);
    g_autofree char *path = shard ? g_strdup(shard->path) : ss_series_next_path(series);
    g_autofree char *name = g_path_get_basename(path);
    ss_set_path(manifest, "shard", name);
    if (shard && !addition->shard)
        return ss_file_append(path, shard->end, samples, TAR_BLOCK, error);
    return write_anew(path, addition, samples, error);
}

static bool add_under_lock(ShardSeries *series, const Split *split, const char *samples, json_t *manifest,
                           shotseg_error *error) {
    if (!ss_series_update(series, error))
        return false;
    Addition addition;
    bool added = plan_addition(&addition, series, &split->result->video, split->settings, split, error);
    if (added)
        added = put_samples(series, &addition, samples, manifest, error);
    free_addition(&addition);
    return added;
}

bool ss_add_to_webdataset(ShardSeries *series, const Split *split, json_t *manifest, shotseg_error *error) {
    g_autofree char *name = g_path_get_basename(series->path);
    g_autofree char *samples = ss_folder_stage(split->folder, name);
    if (!write_samples(samples, split, manifest))
        return cannot_write(series->path, error);
    g_autofree char *lock_path = g_strdup_printf("%s/.%s.lock", split->folder->path, name);
    const int lock = ss_lock_file(lock_path);
    if (lock < 0)
        return cannot_write(series->path, error);
    const bool added = add_under_lock(series, split, samples, manifest, error);
    ss_unlock_file(lock_path, lock);
    return added;
}
