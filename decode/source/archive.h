/* Files in tar and zip archives, which are named as if the archive were a folder: shard.tar/a/clip.mp4. */
#pragma once

#include "shotseg.h"

#include <sys/stat.h>

bool ss_named_as_archive(const char *path);

/* Whether the path leads into an archive. `status`, unless NULL, gets the archive's. */
bool ss_archive_of(const char *path, struct stat *status);

/* Visits the files in the order in which they lie. False on a fault, or if the visitor says so. Messages do not name
 * the archive. */
bool ss_archive_list(const char *path, bool (*visit)(void *user, const char *name, int64_t size), void *user,
                     shotseg_error *error);

/* Fails, for an archive that was given as a video: with its fault, or with how to name a video in it. */
bool ss_archive_refuse(const char *path, shotseg_error *error);

typedef struct {
    int file; /* the archive, or a nameless copy of the member if that is compressed; the caller closes it */
    int64_t offset, size;
} Member;

/* Opening the members of one archive in order passes over it once. Messages do not name the path. */
bool ss_member_open(const char *path, Member *member, shotseg_error *error);
