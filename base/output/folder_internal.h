/* What folder.c, which stages files, and commit.c, which decides what they may replace, share. */
#pragma once

#include "base/output/folder.h"

/* As mkdir -p, noting each folder that it makes. False with errno on failure. */
bool ss_folder_make(OutputFolder *folder, const char *path);

/* For OutputFolder.replaces_version. */
bool ss_replaces_version(const OutputFolder *folder);

/* For g_free(). */
char *ss_staged_path(const OutputFolder *folder, unsigned index);
