/* What training has decoded and measured, in files that are mapped when needed. So memory sets no limit on the videos,
 * and a folder that is kept saves the work next time. Any thread may call these. */
#pragma once

#include "base/output/file.h"

#include <glib.h>

/* NULL if there is no such entry. */
GMappedFile *ss_cache_find(const char *folder, const char *name);
bool ss_cache_create(OutputFile *entry, const char *folder, const char *name, shotseg_error *error);
/* Commits what was written to an entry's stream, and maps it. NULL on failure. */
GMappedFile *ss_cache_finish(OutputFile *entry, shotseg_error *error);
