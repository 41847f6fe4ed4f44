#include "decode/source/archive.h"

#include "base/error.h"
#include "base/staging.h"
#include "base/walk.h"
#include "decode/source/file_kind.h"

#include <archive.h>
#include <archive_entry.h>
#include <errno.h>
#include <fcntl.h>
#include <glib.h>
#include <locale.h>
#include <pthread.h>
#include <unistd.h>

typedef struct {
    struct archive *archive; /* NULL if it is closed */
    int file;
    struct stat status;
    struct archive_entry *entry;
    char *name; /* of the entry, as a path within the archive */
    bool ended;
} Cursor;

/* Where the last member was found. Without it, each of a shard's videos would cost a search from the start. */
static struct {
    pthread_mutex_t lock;
    Cursor cursor;
    Member member; /* zeroed if there is none */
} last = {PTHREAD_MUTEX_INITIALIZER};

bool ss_named_as_archive(const char *path) {
    static const char *const ENDINGS[] = {".tar", ".zip", ".tgz", ".tar.gz", ".tar.bz2", ".tar.xz", ".tar.zst"};
    const size_t length = strlen(path);
    for (size_t i = 0; i < G_N_ELEMENTS(ENDINGS); i++)
        if (length > strlen(ENDINGS[i]) && g_ascii_strcasecmp(path + length - strlen(ENDINGS[i]), ENDINGS[i]) == 0)
            return true;
    return false;
}

/* The length of the path's first part that is an archive, or 0. */
static size_t archive_part(const char *path, struct stat *status) {
    for (const char *slash = path; (slash = strchr(slash, '/')); slash++) {
        char start[PATH_MAX];
        snprintf(start, sizeof start, "%.*s", (int)(slash - path), path);
        if (ss_named_as_archive(start) && stat(start, status) == 0 && S_ISREG(status->st_mode))
            return (size_t)(slash - path);
    }
    return 0;
}

bool ss_archive_of(const char *path, struct stat *status) {
    return archive_part(path, status ? status : &(struct stat){0});
}

static bool fault(const Cursor *cursor, shotseg_error *error) {
    const char *cause = archive_error_string(cursor->archive);
    return ss_fail(error, SHOTSEG_ERROR_INPUT, "cannot read the archive: %s", cause ? cause : "it is damaged");
}

static void close_cursor(Cursor *cursor) {
    if (cursor->archive) {
        archive_read_free(cursor->archive);
        close(cursor->file);
    }
    g_free(cursor->name);
    *cursor = (Cursor){0};
}

static bool open_cursor(Cursor *cursor, const char *path, shotseg_error *error) {
    if ((cursor->file = open(path, O_RDONLY | O_CLOEXEC)) < 0)
        return ss_fail(error, SHOTSEG_ERROR_INPUT, "%s", strerror(errno));
    fstat(cursor->file, &cursor->status);
    if (!(cursor->archive = archive_read_new())) {
        close(cursor->file);
        return ss_out_of_memory(error);
    }
    archive_read_support_format_tar(cursor->archive);
    archive_read_support_format_zip(cursor->archive);
    archive_read_support_filter_gzip(cursor->archive);
    archive_read_support_filter_bzip2(cursor->archive);
    archive_read_support_filter_xz(cursor->archive);
    archive_read_support_filter_zstd(cursor->archive);
    return archive_read_open_fd(cursor->archive, cursor->file, 1 << 14) == ARCHIVE_OK || fault(cursor, error);
}

static char *plain_name(const char *name) {
    char *plain = g_canonicalize_filename(name ? name : "", "/");
    const size_t slashes = strspn(plain, "/");
    return memmove(plain, plain + slashes, strlen(plain + slashes) + 1);
}

/* Moves to the next file. False at the end too, which sets `ended`. */
static bool advance(Cursor *cursor, shotseg_error *error) {
    /* libarchive turns names into the locale's characters, and drops those that it cannot. */
    const locale_t utf8 = newlocale(LC_CTYPE_MASK, "C.UTF-8", 0), before = uselocale(utf8);
    int status;
    do
        status = archive_read_next_header(cursor->archive, &cursor->entry);
    while ((status == ARCHIVE_OK || status == ARCHIVE_WARN) && archive_entry_filetype(cursor->entry) != AE_IFREG &&
           !archive_entry_hardlink(cursor->entry));
    const bool found = status == ARCHIVE_OK || status == ARCHIVE_WARN;
    g_free(cursor->name);
    cursor->name = found ? plain_name(archive_entry_pathname(cursor->entry)) : NULL;
    uselocale(before);
    if (utf8)
        freelocale(utf8);
    cursor->ended = status == ARCHIVE_EOF;
    return found || (!cursor->ended && fault(cursor, error));
}

bool ss_archive_list(const char *path, bool (*visit)(void *user, const char *name, int64_t size), void *user,
                     shotseg_error *error) {
    g_autoptr(GHashTable) names = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autofree char *repeated = NULL;
    Cursor cursor = {0};
    bool going = open_cursor(&cursor, path, error);
    while (going && advance(&cursor, error))
        if (*cursor.name && g_hash_table_add(names, g_strdup(cursor.name)))
            going = visit(user, cursor.name, archive_entry_size(cursor.entry));
        else if (!repeated)
            repeated = g_strdup(cursor.name);
    const bool ended = cursor.ended;
    close_cursor(&cursor);
    return ended && (!repeated ||
                     ss_fail(error, SHOTSEG_ERROR_INPUT, "holds the name '%s' twice, or a file without one", repeated));
}

static bool note_name(void *example, const char *name, int64_t size) {
    (void)size;
    if (!*(char **)example || (ss_named_as_video(name) && !ss_named_as_video(*(char **)example))) {
        g_free(*(char **)example);
        *(char **)example = g_strdup(name);
    }
    return true;
}

bool ss_archive_refuse(const char *path, shotseg_error *error) {
    g_autofree char *example = NULL;
    return ss_archive_list(path, note_name, &example, error) &&
           ss_fail(error, SHOTSEG_ERROR_NOT_VIDEO,
                   "is an archive: name a video in it, as %s/%s, or give it to `shotseg batch`", path,
                   example ? example : "NAME");
}

static bool extract(Cursor *cursor, Member *member, shotseg_error *error) {
    struct archive *archive = cursor->archive;
    if ((archive_format(archive) & ARCHIVE_FORMAT_BASE_MASK) == ARCHIVE_FORMAT_TAR &&
        archive_filter_count(archive) == 1 && !archive_entry_sparse_count(cursor->entry)) {
        *member = (Member){fcntl(cursor->file, F_DUPFD_CLOEXEC, 0), archive_filter_bytes(archive, 0),
                           archive_entry_size(cursor->entry)};
        if (member->offset + member->size > cursor->status.st_size)
            return ss_fail(error, SHOTSEG_ERROR_INPUT, "the archive is cut short within it");
        return member->file >= 0 || ss_fail(error, SHOTSEG_ERROR_INPUT, "%s", strerror(errno));
    }
    *member = (Member){ss_nameless_file()};
    char block[1 << 16];
    for (la_ssize_t length; member->file >= 0; member->size += length) {
        if ((length = archive_read_data(archive, block, sizeof block)) <= 0)
            return !length || fault(cursor, error);
        errno = ENOSPC; /* the cause of a short write */
        if (write(member->file, block, length) != length)
            break;
    }
    return ss_fail(error, SHOTSEG_ERROR_INPUT, "cannot unpack it (%s) into %s", strerror(errno), g_get_tmp_dir());
}

static void forget_member(void) {
    if (last.member.file > 0)
        close(last.member.file);
    last.member = (Member){0};
}

static bool find(const char *archive, const struct stat *status, const char *name, bool follow, shotseg_error *error) {
    Cursor *cursor = &last.cursor;
    const bool same = cursor->archive && ss_same_file(status, &cursor->status) &&
                      status->st_ctim.tv_sec == cursor->status.st_ctim.tv_sec &&
                      status->st_ctim.tv_nsec == cursor->status.st_ctim.tv_nsec;
    if (same && !g_strcmp0(cursor->name, name))
        return true;
    forget_member();
    bool found = false;
    while (same && !found && advance(cursor, NULL))
        found = strcmp(cursor->name, name) == 0;
    if (!found) {
        close_cursor(cursor);
        if (!open_cursor(cursor, archive, error))
            return false;
    }
    while (!found && advance(cursor, error))
        found = strcmp(cursor->name, name) == 0;
    if (!found)
        return cursor->ended && ss_fail(error, SHOTSEG_ERROR_INPUT, "the archive holds no such file");
    g_autofree char *target =
        archive_entry_hardlink(cursor->entry) ? plain_name(archive_entry_hardlink(cursor->entry)) : NULL;
    if (!target)
        return extract(cursor, &last.member, error);
    close_cursor(cursor);
    return follow ? find(archive, status, target, false, error)
                  : ss_fail(error, SHOTSEG_ERROR_INPUT, "is a link to a link");
}

static void lock(void) {
    pthread_mutex_lock(&last.lock);
}

static void unlock(void) {
    pthread_mutex_unlock(&last.lock);
}

/* A forked child would share the archive's position with its parent. */
static void forget_and_unlock(void) {
    forget_member();
    close_cursor(&last.cursor);
    unlock();
}

static void watch_forks(void) {
    pthread_atfork(lock, unlock, forget_and_unlock);
}

bool ss_member_open(const char *path, Member *member, shotseg_error *error) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, watch_forks);
    struct stat status = {0};
    const size_t length = archive_part(path, &status);
    g_autofree char *archive = g_strndup(path, length), *name = plain_name(path + length);
    lock();
    if (!find(archive, &status, name, true, error)) {
        forget_and_unlock();
        return false;
    }
    *member = last.member;
    member->file = fcntl(member->file, F_DUPFD_CLOEXEC, 0);
    unlock();
    return member->file >= 0 || ss_fail(error, SHOTSEG_ERROR_INPUT, "%s", strerror(errno));
}
