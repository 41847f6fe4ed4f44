/* Where a source's outputs go: a name is a path under the output folder, less the output's suffix. */
#pragma once

#include <stdbool.h>

#define STATE_FOLDER ".shotseg"
#define RESULT_SUFFIX ".json"
#define STORYBOARD_SUFFIX ".storyboard"
#define CLIPS_SUFFIX ".clips"
#define REPORT_PAGE "index.html"
#define REPORT_TABLE "shots.csv"
#define REPORT_SHOTS "shots.js"

/* Mirrors a path such that it stays inside the output folder and no folder takes an output's name. */
char *ss_name_of(const char *path);

/* A name for a source whose own is taken: x.mp4~1a2b3c4d, by a digest of `difference`. */
char *ss_name_variant(const char *name, const char *difference);

/* Whether a file or folder of this name may be one that `batch` or `report` wrote. */
bool ss_named_as_output(const char *name);
