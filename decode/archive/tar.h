/* Listing a tar and unpacking its members.
 *
 * libarchive reads the headers, but it takes the first block of zeros for the end, and the end of the file likewise.
 * So the listing here accounts for every block: it belongs to a member, or to the zeros with which a tar must end, or
 * it is a fault. Listing goes on after an end, since tars may be joined with `cat`, and after a fault. */
#pragma once

#include "decode/archive/catalog.h"
#include "decode/archive/tar_stream.h"

void ss_tar_list(TarStream *stream, Catalog *catalog);

/* Unpacks a member into a temporary file. Returns its descriptor, or -1 on failure. */
int ss_tar_unpack_member(TarStream *stream, MemberPlace place, shotseg_error *error);
