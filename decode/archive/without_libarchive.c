#include "base/missing.h"
#include "decode/archive/listed_archive.h"

ListedArchive *ss_listed_archive_take(const char *path G_GNUC_UNUSED, shotseg_error *error) {
    ss_missing_library(error, SHOTSEG_ERROR_INPUT, "reading tar and zip files", "libarchive");
    return NULL;
}

/* No archive is ever taken, so nothing reaches the rest. */

void ss_listed_archive_put_back(ListedArchive *archive G_GNUC_UNUSED) {
    abort();
}

const Catalog *ss_listed_archive_catalog(const ListedArchive *archive G_GNUC_UNUSED) {
    abort();
}

bool ss_listed_archive_open_member(ListedArchive *archive G_GNUC_UNUSED, const char *name G_GNUC_UNUSED,
                                   Member *member G_GNUC_UNUSED, shotseg_error *error G_GNUC_UNUSED) {
    abort();
}
