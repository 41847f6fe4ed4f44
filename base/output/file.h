/* Output files that appear whole or not at all.
 *
 * base/output writes every file of shotseg's, and keeps the promise that nothing of the user's is lost. This header is
 * for a name that the user typed, which may be replaced as is usual. folder.h is for names that shotseg chooses. */
#pragma once

#include "shotseg.h"

#include <stdio.h>

/* What must survive the writing of an output. Every member may be NULL. */
typedef struct {
    const char *const *inputs; /* ended by NULL. None is ever replaced, and nor is an archive that holds one */
    /* Whether replacing this file would lose a person's corrections. result/corrections.h has one. */
    bool (*loses_corrections)(const void *replacement, const char *path);
    const void *replacement;
    /* A file of the user's that is in the way gets ".bak" added to its name, with a remark. Otherwise it is an error.
     */
    bool force;
    void (*on_remark)(void *user, const char *message);
    void *user;
} OutputGuard;

typedef struct {
    FILE *stream;
    char *path;      /* as the user named it */
    char *target;    /* with links followed */
    char *temporary; /* NULL for standard output, a device or a pipe */
    bool unsynced;   /* set it for a file that may be lost with the power */
} OutputFile;

/* Refuses, before any long work, a file that cannot be written or that the guard protects. */
bool ss_file_check(const char *path, const OutputGuard *guard, shotseg_error *error);

/* NULL or "-" is standard output. */
bool ss_file_open(OutputFile *file, const char *path, shotseg_error *error);

/* Brings all that was written to the disk; on failure, discards it. */
bool ss_file_flush(OutputFile *file, shotseg_error *error);

/* Closes the file and gives it its name; on failure, discards it. */
bool ss_file_commit(OutputFile *file, shotseg_error *error);

/* Commits all the files, or none if one cannot be written or the guard with its index has come to protect it. */
bool ss_files_commit(OutputFile *files, const OutputGuard *guards, size_t count, shotseg_error *error);

/* Safe on a zeroed or committed file. */
void ss_file_discard(OutputFile *file);
