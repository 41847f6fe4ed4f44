#include "export/clips/shards/series.h"

#include "base/error.h"
#include "export/clips/manifest.h"
#include "export/lists/tags.h"

#include <archive.h>
#include <archive_entry.h>
#include <errno.h>
#include <fcntl.h>
#include <unistd.h>

enum { LARGEST_DESCRIPTION = 1 << 20, NUMBER_DIGITS = 6, EXTENSION_LENGTH = 4 };

/* One shard */

static void free_sample(void *item) {
    ShardSample *sample = item;
    g_free(sample->name);
    g_free(sample->source);
    g_free(sample->fingerprint);
    g_free(sample);
}

/* Takes the path. */
static ShardContents *new_contents(char *path, int number) {
    const ShardContents shard = {path, number, g_ptr_array_new_with_free_func(free_sample),
                                 g_hash_table_new(g_str_hash, g_str_equal), g_hash_table_new(g_str_hash, g_str_equal)};
    return g_memdup2(&shard, sizeof shard);
}

static void free_contents(void *item) {
    ShardContents *shard = item;
    g_hash_table_unref(shard->names);
    g_hash_table_unref(shard->sources);
    g_ptr_array_unref(shard->samples);
    g_free(shard->path);
    g_free(shard);
}

static void forget(ShardContents *shard) {
    g_hash_table_remove_all(shard->names);
    g_hash_table_remove_all(shard->sources);
    g_ptr_array_set_size(shard->samples, 0);
    shard->end = 0;
    shard->file = (struct statx){0};
}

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

static ShardSample *add_sample(ShardContents *shard, const json_t *description, int64_t start) {
    ShardSample *sample = g_new(ShardSample, 1);
    *sample = (ShardSample){ss_path_in_json(description, "file"), ss_path_in_json(description, "source"),
                            g_strdup(ss_text_of(description, "fingerprint")), start, start};
    g_ptr_array_add(shard->samples, sample);
    g_hash_table_add(shard->names, sample->name);
    g_hash_table_add(shard->sources, sample->source);
    return sample;
}

/* Reads on from the shard's `end`. A sample is a description and the member after it. False if the tar is broken or
 * starts with anything else. */
static bool read_members(ShardContents *shard, struct archive *tar) {
    const int64_t start = shard->end;
    ShardSample *sample = NULL;
    int members_left = 0; /* of that sample */
    for (;;) {
        struct archive_entry *entry;
        const int status = archive_read_next_header(tar, &entry);
        shard->end = start + archive_read_header_position(tar);
        if (members_left > 0) {
            sample->end = shard->end;
            members_left--;
        }
        if (status == ARCHIVE_EOF)
            return true;
        if (status < ARCHIVE_WARN)
            return false;
        json_auto_t *description = read_description(tar, entry);
        if (!description && shard->end == start)
            return false;
        if (description) {
            sample = add_sample(shard, description, shard->end);
            members_left = 2;
        }
    }
}

static bool read_on(ShardContents *shard, int file) {
    if (lseek(file, shard->end, SEEK_SET) < 0)
        return false;
    struct archive *tar = archive_read_new();
    if (!tar)
        return false;
    archive_read_support_format_tar(tar);
    archive_read_support_format_empty(tar);
    bool read = archive_read_open_fd(tar, file, TAR_BLOCK * 8) == ARCHIVE_OK;
    if (read)
        read = read_members(shard, tar);
    archive_read_free(tar);
    return read;
}

/* A shard that is replaced is a new file. Its birth tells it from an earlier one whose inode number it has got. */
static bool is_same_file(const struct statx *before, const struct statx *now) {
    return before->stx_ino == now->stx_ino && now->stx_mask & STATX_BTIME &&
           memcmp(&before->stx_btime, &now->stx_btime, sizeof now->stx_btime) == 0;
}

/* More than the end marker after the last member may be an addition that was still being written. */
static bool is_unchanged(const ShardContents *shard, const struct statx *now) {
    const struct statx *before = &shard->file;
    return before->stx_ino == now->stx_ino && (int64_t)now->stx_size == shard->end + 2 * TAR_BLOCK &&
           memcmp(&before->stx_mtime, &now->stx_mtime, sizeof now->stx_mtime) == 0;
}

static bool read_changes(ShardContents *shard, int file) {
    struct statx now;
    if (statx(file, "", AT_EMPTY_PATH, STATX_BASIC_STATS | STATX_BTIME, &now) != 0 || !S_ISREG(now.stx_mode))
        return false;
    if (is_unchanged(shard, &now))
        return true;
    if (!is_same_file(&shard->file, &now) || (int64_t)now.stx_size < shard->end)
        forget(shard);
    shard->file = now;
    return read_on(shard, file);
}

static bool update_contents(ShardContents *shard, shotseg_error *error) {
    const int file = open(shard->path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    if (file < 0)
        return ss_fail(error, SHOTSEG_ERROR_OUTPUT, "%s: cannot read: %s", shard->path, strerror(errno));
    const bool read = read_changes(shard, file);
    close(file);
    if (read)
        return true;
    forget(shard);
    return ss_fail(error, SHOTSEG_ERROR_OUTPUT, "%s: exists, and is not a whole shard of shotseg's; name another",
                   shard->path);
}

/* The series */

static char *path_of(const ShardSeries *series, int number) {
    if (!series->numbered)
        return g_strdup(series->path);
    const int stem = (int)strlen(series->path) - EXTENSION_LENGTH;
    return g_strdup_printf("%.*s-%0*d%s", stem, series->path, NUMBER_DIGITS, number, series->path + stem);
}

static int by_value(const void *a, const void *b) {
    return *(const int *)a - *(const int *)b;
}

int ss_shard_number(const ShardSeries *series, const char *name) {
    g_autofree char *own = g_path_get_basename(series->path);
    if (!series->numbered)
        return strcmp(name, own) == 0 ? 0 : -1;
    const size_t stem = strlen(own) - EXTENSION_LENGTH;
    if (strncmp(name, own, stem) != 0 || name[stem] != '-')
        return -1;
    const char *digits = name + stem + 1;
    if (strspn(digits, G_CSET_DIGITS) != NUMBER_DIGITS || strcmp(digits + NUMBER_DIGITS, own + stem) != 0)
        return -1;
    return (int)g_ascii_strtoll(digits, NULL, 10);
}

/* The folder is listed, since a user may have deleted a shard in the middle. */
static void list_numbered(const ShardSeries *series, GArray *numbers) {
    g_autofree char *folder = g_path_get_dirname(series->path);
    g_autoptr(GDir) listing = g_dir_open(folder, 0, NULL);
    if (!listing)
        return;
    for (const char *name = g_dir_read_name(listing); name; name = g_dir_read_name(listing)) {
        const int number = ss_shard_number(series, name);
        if (number >= 0)
            g_array_append_val(numbers, number);
    }
    g_array_sort(numbers, by_value);
}

static GArray *existing_numbers(const ShardSeries *series) {
    GArray *numbers = g_array_new(FALSE, TRUE, sizeof(int));
    if (series->numbered)
        list_numbered(series, numbers);
    else if (g_file_test(series->path, G_FILE_TEST_EXISTS))
        g_array_set_size(numbers, 1);
    return numbers;
}

/* Makes the list of shards follow the folder, and keeps what is known of those that stay. */
static void list_shards(ShardSeries *series) {
    g_autoptr(GArray) numbers = existing_numbers(series);
    GPtrArray *shards = series->shards;
    for (guint i = 0; i < numbers->len; i++) {
        const int number = g_array_index(numbers, int, i);
        while (i < shards->len && ((ShardContents *)shards->pdata[i])->number < number)
            g_ptr_array_remove_index(shards, i);
        if (i == shards->len || ((ShardContents *)shards->pdata[i])->number > number)
            g_ptr_array_insert(shards, (int)i, new_contents(path_of(series, number), number));
    }
    g_ptr_array_set_size(shards, (int)numbers->len);
}

bool ss_series_update(ShardSeries *series, shotseg_error *error) {
    list_shards(series);
    for (guint i = 0; i < series->shards->len; i++)
        if (!update_contents(series->shards->pdata[i], error))
            return false;
    return true;
}

ShardSeries *ss_series_open(const char *path, bool numbered, shotseg_error *error) {
    g_autoptr(ShardSeries) series = g_new(ShardSeries, 1);
    *series = (ShardSeries){g_strdup(path), numbered, g_ptr_array_new_with_free_func(free_contents)};
    return ss_series_update(series, error) ? g_steal_pointer(&series) : NULL;
}

void ss_series_close(ShardSeries *series) {
    if (!series)
        return;
    g_ptr_array_unref(series->shards);
    g_free(series->path);
    g_free(series);
}

bool ss_series_has_source(const ShardSeries *series, const char *source) {
    for (guint i = 0; i < series->shards->len; i++)
        if (g_hash_table_contains(((const ShardContents *)series->shards->pdata[i])->sources, source))
            return true;
    return false;
}

char *ss_series_next_path(const ShardSeries *series) {
    const GPtrArray *shards = series->shards;
    return path_of(series, shards->len ? ((const ShardContents *)shards->pdata[shards->len - 1])->number + 1 : 0);
}
