/* The steps that protect a user's files, for the rest of base/output. */
#pragma once

#include "base/output/file.h"

bool ss_is_input(const char *path, const OutputGuard *guard);
bool ss_refuse_input(const char *path, const OutputGuard *guard, shotseg_error *error);
bool ss_loses_corrections(const char *path, const OutputGuard *guard);

/* Renames a file to the first free one of NAME.bak, NAME.bak2 and so on, and says so. */
bool ss_set_aside(const char *path, const OutputGuard *guard, shotseg_error *error);

/* Fails with "PATH: cannot write: " and what errno says. */
bool ss_cannot_write(const char *path, shotseg_error *error);

/* Brings a file, or the names in a folder, to the disk. False with errno on failure. */
bool ss_sync_path(const char *path);
