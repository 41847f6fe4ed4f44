/* Files in tar and zip archives. A member is named as if the archive were a folder: shard.tar/a/clip.mp4.
 *
 * This is all that other modules need; decode/archive/ does the work. Any thread may call these functions, and their
 * messages do not name the path. */
#pragma once

#include "shotseg.h"

#include <sys/stat.h>

/* Whether the path ends in .tar, .zip, .tar.gz or the like. */
bool ss_named_as_archive(const char *path);

/* Whether the path leads into an archive. `status`, unless NULL, gets the archive's. */
bool ss_archive_of(const char *path, struct stat *status);

typedef struct {
    const char *name;
    int64_t size;
    const char *reason_to_skip; /* NULL for a file that should be read */
} ListedMember;

/* Returns false to stop. */
typedef bool (*MemberVisitor)(void *user, const ListedMember *member);

/* Visits every member but folders, once, in the archive's order. Returns false if the visitor stopped it, or if part of
 * the archive is missing or unreadable; the members that could be found are visited even then. */
bool ss_archive_list(const char *path, MemberVisitor visit, void *user, shotseg_error *error);

/* For an archive that was given as a video. Fails with the archive's fault, or by saying how to name a video in it. */
bool ss_archive_refuse(const char *path, shotseg_error *error);

/* The bytes of a member. */
typedef struct {
    int file; /* the archive, or a temporary file if that is compressed; the caller closes it */
    int64_t offset, size;
} Member;

bool ss_member_open(const char *path, Member *member, shotseg_error *error);
