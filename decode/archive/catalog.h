/* The list of an archive's members, made in one pass over it.
 *
 * Everything that the archive holds, folders aside, gets exactly one entry with a name of its own. Whatever cannot be
 * accounted for becomes the catalog's fault. So a caller that visits every entry and reports the fault loses nothing.
 *
 * When a name comes again, the last copy keeps it, as when tar extracts the archive. The earlier copies are renamed
 * NAME.~1~, NAME.~2~ and so on, as GNU's tools name backups. */
#pragma once

#include "shotseg.h"

#include <glib.h>

struct archive;
struct archive_entry;

/* Where a member's bytes are. */
typedef struct {
    int64_t header;  /* in a tar, the position of its header; in a zip, the number of entries before it */
    int64_t data;    /* the position of its bytes in a tar, or -1 if libarchive must unpack them */
    int64_t size;    /* when unpacked */
    int64_t archive; /* the position at which its tar begins, which is not 0 where several were joined with `cat` */
} MemberPlace;

typedef struct {
    char *name;        /* a relative path without "." or ".." */
    char *stored_name; /* as the archive spells it */
    char *link;        /* the name of the member that it points to, or NULL */
    MemberPlace place;
    bool special;  /* a device or a named pipe */
    bool replaced; /* an older version of a file that was updated later in the archive */
    int copies;    /* how many earlier members had this name */
} CatalogEntry;

typedef struct {
    GPtrArray *entries; /* in the archive's order */
    GHashTable *by_name, *by_composed_name;
    shotseg_error fault; /* the first; its status is 0 if there is none */
} Catalog;

void ss_catalog_init(Catalog *catalog);
void ss_catalog_free(Catalog *catalog);

void ss_catalog_add(Catalog *catalog, struct archive_entry *header, MemberPlace place);

/* Records that part of the archive is missing or unreadable. */
void ss_catalog_fault(Catalog *catalog, const char *format, ...) G_GNUC_PRINTF(2, 3);

/* Finds a member, whether its accents are written composed or decomposed, and follows links. NULL on failure. */
const CatalogEntry *ss_catalog_find(const Catalog *catalog, const char *name, shotseg_error *error);

/* What libarchive says went wrong. Never NULL. */
const char *ss_libarchive_cause(struct archive *reader);

/* Unpacks the member whose header was just read into a temporary file. Returns its descriptor, or -1 on failure. */
int ss_unpack_member(struct archive *reader, shotseg_error *error);
