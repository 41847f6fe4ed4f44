/* Listing a zip and unpacking its members. */
#pragma once

#include "decode/archive/archive_file.h"
#include "decode/archive/catalog.h"

/* Starts with only `file` set. libarchive goes through a zip's entries in order, so the reader is kept from one member
 * to the next. */
typedef struct {
    ArchiveFile *file;
    struct archive *archive; /* NULL until it is needed */
    int64_t entries_read;
} ZipReader;

/* Whether the file begins as a zip does. */
bool ss_begins_as_zip(const ArchiveFile *file);

void ss_zip_list(ZipReader *zip, Catalog *catalog);

/* Unpacks a member into a temporary file. Returns its descriptor, or -1 on failure. */
int ss_zip_unpack_member(ZipReader *zip, MemberPlace place, shotseg_error *error);

void ss_zip_close(ZipReader *zip);
