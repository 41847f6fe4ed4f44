/* Places for unfinished work, and locks. Where a file system has no locks, nobody waits. */
#pragma once

#include <sys/stat.h>

/* Makes a hidden file in `folder`, or a folder if `mode` says so, and returns a descriptor that locks it; -1 with errno
 * on failure. Its name follows from `key`, so what a killed run left under that key is found and removed.
 * `path` is for g_free(). */
int ss_staging_claim(const char *folder, const char *key, mode_t mode, char **path);

void ss_staging_remove_abandoned(const char *folder, const char *key);

/* Waits for a lock, which is a file that exists only while it is held. Returns its descriptor; -1 with errno on
 * failure. */
int ss_lock_file(const char *path);
void ss_unlock_file(const char *path, int descriptor);

/* A file without a name, in TMPDIR. -1 with errno on failure. */
int ss_nameless_file(void);
