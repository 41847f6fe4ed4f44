#include "decode/archive/listed_archive.h"

#include "base/clock.h"
#include "base/error.h"
#include "base/walk.h"
#include "decode/archive/tar.h"
#include "decode/archive/zip.h"

#include <errno.h>
#include <fcntl.h>
#include <locale.h>
#include <stdatomic.h>

enum {
    SHELF_PLACES = 128, /* one for each thread of a large machine */
    SECONDS_ON_SHELF = 30,
    /* A compressed tar starts again once after it was listed, and may once more for a link. A caller who makes it start
     * more often than that takes the members out of order. */
    RESTARTS_BEFORE_UNPACKING = 3,
};

struct ListedArchive {
    struct stat status;
    ArchiveFile file;
    Catalog catalog;
    bool is_zip;
    ZipReader zip;
    TarStream tar;
    bool tried_unpacking;
    /* The member that was unpacked last, since one job opens its video several times. */
    int last_member_file; /* -1 if there is none */
    int64_t last_member_header;
    double last_used;
};

static _Atomic(ListedArchive *) shelf[SHELF_PLACES];

static void forget_last_member(ListedArchive *archive) {
    if (archive->last_member_file >= 0)
        close(archive->last_member_file);
    archive->last_member_file = -1;
}

static void free_archive(ListedArchive *archive) {
    forget_last_member(archive);
    if (archive->is_zip)
        ss_zip_close(&archive->zip);
    else
        ss_tar_stream_close(&archive->tar);
    ss_catalog_free(&archive->catalog);
    g_free(archive);
}

static void put_on_shelf(ListedArchive *archive) {
    for (int i = 0; i < SHELF_PLACES; i++) {
        ListedArchive *empty = NULL;
        if (atomic_compare_exchange_strong(&shelf[i], &empty, archive))
            return;
    }
    /* The shelf is full, so any other makes room. */
    ListedArchive *other = atomic_exchange(&shelf[archive->status.st_ino % SHELF_PLACES], archive);
    if (other)
        free_archive(other);
}

static bool is_unchanged(const struct stat *listed, const struct stat *now) {
    return ss_same_file(listed, now) && listed->st_size == now->st_size &&
           listed->st_ctim.tv_sec == now->st_ctim.tv_sec && listed->st_ctim.tv_nsec == now->st_ctim.tv_nsec;
}

/* Also frees the archives that have lain there too long. NULL if this one is not on the shelf. */
static ListedArchive *take_from_shelf(const struct stat *status) {
    const double now = ss_now();
    ListedArchive *found = NULL;
    for (int i = 0; i < SHELF_PLACES; i++) {
        ListedArchive *archive = atomic_exchange(&shelf[i], NULL);
        if (!archive)
            continue;
        if (!found && is_unchanged(&archive->status, status))
            found = archive;
        else if (now - archive->last_used > SECONDS_ON_SHELF)
            free_archive(archive);
        else
            put_on_shelf(archive);
    }
    return found;
}

/* libarchive turns names into the characters of the thread's locale, and drops those that it cannot. */
static locale_t use_utf8_locale(void) {
    return uselocale(newlocale(LC_CTYPE_MASK, "C.UTF-8", 0));
}

static void restore_locale(locale_t before) {
    const locale_t utf8 = uselocale(before);
    if (utf8 != before)
        freelocale(utf8);
}

/* By content, as archives are often misnamed. Only a self-extracting zip begins with something else. */
static bool is_zip(const ArchiveFile *file, const char *path) {
    char start[2] = {0};
    const bool has_start = pread(file->descriptor, start, sizeof start, 0) == sizeof start;
    const bool is_program = has_start && (memcmp(start, "MZ", 2) == 0 || memcmp(start, "#!", 2) == 0);
    return ss_begins_as_zip(file) || (is_program && g_str_has_suffix(path, ".zip"));
}

static ListedArchive *list_archive(const char *path, int descriptor, const struct stat *status) {
    ListedArchive *archive = g_new0(ListedArchive, 1);
    archive->status = *status;
    archive->file.descriptor = descriptor;
    archive->file.size = status->st_size;
    archive->last_member_file = -1;
    archive->is_zip = is_zip(&archive->file, path);
    ss_catalog_init(&archive->catalog);

    const locale_t before = use_utf8_locale();
    if (archive->is_zip) {
        archive->zip.file = &archive->file;
        ss_zip_list(&archive->zip, &archive->catalog);
    } else {
        ss_tar_stream_open(&archive->tar, &archive->file);
        ss_tar_list(&archive->tar, &archive->catalog);
    }
    restore_locale(before);
    return archive;
}

ListedArchive *ss_listed_archive_take(const char *path, shotseg_error *error) {
    const int descriptor = open(path, O_RDONLY | O_CLOEXEC);
    if (descriptor < 0) {
        ss_set_error(error, SHOTSEG_ERROR_INPUT, "%s", strerror(errno));
        return NULL;
    }
    struct stat status = {0};
    fstat(descriptor, &status);
    ListedArchive *archive = take_from_shelf(&status);
    if (!archive)
        return list_archive(path, descriptor, &status);
    archive->file.descriptor = descriptor;
    return archive;
}

void ss_listed_archive_put_back(ListedArchive *archive) {
    close(archive->file.descriptor);
    archive->file.descriptor = -1;
    archive->last_used = ss_now();
    put_on_shelf(archive);
}

const Catalog *ss_listed_archive_catalog(const ListedArchive *archive) {
    return &archive->catalog;
}

static bool share_file(int file, int64_t offset, int64_t size, Member *member, shotseg_error *error) {
    *member = (Member){fcntl(file, F_DUPFD_CLOEXEC, 0), offset, size};
    if (member->file < 0)
        return ss_fail(error, SHOTSEG_ERROR_INPUT, "%s", strerror(errno));
    return true;
}

static bool open_unpacked_member(ListedArchive *archive, MemberPlace place, Member *member, shotseg_error *error) {
    if (archive->last_member_file < 0 || archive->last_member_header != place.header) {
        forget_last_member(archive);
        const locale_t before = use_utf8_locale();
        archive->last_member_file = archive->is_zip ? ss_zip_unpack_member(&archive->zip, place, error)
                                                    : ss_tar_unpack_member(&archive->tar, place, error);
        archive->last_member_header = place.header;
        restore_locale(before);
    }
    if (archive->last_member_file < 0)
        return false;
    struct stat status = {0};
    fstat(archive->last_member_file, &status);
    return share_file(archive->last_member_file, 0, status.st_size, member, error);
}

bool ss_listed_archive_open_member(ListedArchive *archive, const char *name, Member *member, shotseg_error *error) {
    const CatalogEntry *entry = ss_catalog_find(&archive->catalog, name, error);
    if (!entry)
        return false;
    const MemberPlace place = entry->place;
    if (archive->is_zip || place.data < 0)
        return open_unpacked_member(archive, place, member, error);

    TarStream *tar = &archive->tar;
    if (place.size > tar->size - place.data)
        return ss_fail(error, SHOTSEG_ERROR_INPUT, "the archive is cut short within it");
    if (tar->restarts >= RESTARTS_BEFORE_UNPACKING && !archive->tried_unpacking) {
        archive->tried_unpacking = true;
        ss_tar_stream_unpack(tar);
    }
    const int plain_file = ss_tar_stream_plain_file(tar);
    if (plain_file < 0)
        return open_unpacked_member(archive, place, member, error);
    return share_file(plain_file, place.data, place.size, member, error);
}
