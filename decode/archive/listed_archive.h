/* An archive whose members have been listed, so that each can be opened without searching for it.
 *
 * Listing takes a pass over the archive, and callers open its members one by one, through calls that know nothing of
 * each other. So archives that were used in the last half minute are kept on a shelf. A thread takes one off the shelf,
 * has it to itself, and puts it back. No thread waits for another, and a fork finds no lock held. An archive on the
 * shelf does not keep its file open, and is not used again once that file has changed. */
#pragma once

#include "decode/archive/catalog.h"
#include "decode/source/archive.h"

typedef struct ListedArchive ListedArchive;

/* Takes the archive from the shelf, or lists it. NULL if its file cannot be opened. */
ListedArchive *ss_listed_archive_take(const char *path, shotseg_error *error);
void ss_listed_archive_put_back(ListedArchive *archive);

const Catalog *ss_listed_archive_catalog(const ListedArchive *archive);

bool ss_listed_archive_open_member(ListedArchive *archive, const char *name, Member *member, shotseg_error *error);
