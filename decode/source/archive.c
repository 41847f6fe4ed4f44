#include "decode/source/archive.h"

#include "base/error.h"
#include "decode/archive/listed_archive.h"
#include "decode/source/file_kind.h"

#include <limits.h>
#include <stdio.h>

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
    for (const char *slash = strchr(path, '/'); slash; slash = strchr(slash + 1, '/')) {
        char start[PATH_MAX];
        snprintf(start, sizeof start, "%.*s", (int)(slash - path), path);
        if (ss_named_as_archive(start) && stat(start, status) == 0 && S_ISREG(status->st_mode))
            return (size_t)(slash - path);
    }
    return 0;
}

bool ss_archive_of(const char *path, struct stat *status) {
    struct stat unwanted;
    return archive_part(path, status ? status : &unwanted) > 0;
}

static bool visit_members(const Catalog *catalog, MemberVisitor visit, void *user, shotseg_error *error) {
    for (guint i = 0; i < catalog->entries->len; i++) {
        const CatalogEntry *entry = catalog->entries->pdata[i];
        ListedMember member = {entry->name, entry->place.size};
        if (entry->special)
            member.reason_to_skip = "not a regular file";
        if (entry->replaced)
            member.reason_to_skip = "replaced by a later copy in the archive";
        if (!visit(user, &member))
            return false;
    }
    if (catalog->fault.status)
        return ss_fail(error, catalog->fault.status, "%s", catalog->fault.message);
    return true;
}

bool ss_archive_list(const char *path, MemberVisitor visit, void *user, shotseg_error *error) {
    ListedArchive *archive = ss_listed_archive_take(path, error);
    if (!archive)
        return false;
    const bool whole = visit_members(ss_listed_archive_catalog(archive), visit, user, error);
    ss_listed_archive_put_back(archive);
    return whole;
}

/* Keeps the name of the first video, or failing that of the first file. */
static bool keep_example(void *user, const ListedMember *member) {
    char **example = user;
    if (!*example || (ss_named_as_video(member->name) && !ss_named_as_video(*example))) {
        g_free(*example);
        *example = g_strdup(member->name);
    }
    return true;
}

bool ss_archive_refuse(const char *path, shotseg_error *error) {
    g_autofree char *example = NULL;
    if (!ss_archive_list(path, keep_example, &example, error))
        return false;
    return ss_fail(error, SHOTSEG_ERROR_NOT_VIDEO,
                   "is an archive: name a video in it, as %s/%s, or give it to `shotseg batch`", path,
                   example ? example : "NAME");
}

bool ss_member_open(const char *path, Member *member, shotseg_error *error) {
    struct stat status;
    const size_t length = archive_part(path, &status);
    g_autofree char *archive_path = g_strndup(path, length);
    ListedArchive *archive = ss_listed_archive_take(archive_path, error);
    if (!archive)
        return false;
    const bool opened = ss_listed_archive_open_member(archive, path + length, member, error);
    ss_listed_archive_put_back(archive);
    return opened;
}
