/* What a batch is asked to do. */
#pragma once

#include "job/options/table.h"
#include "tools/batch/shard.h"

enum { MOST_WORKERS = 256 };

typedef struct {
    SS_LIST(const char *) paths;
    const char *list; /* a file of further paths, "-" for standard input, or NULL */
    const char *folder;
    Shard shard;

    Settings settings;
    bool one_device; /* otherwise all GPUs are used */
    bool redo_older;
    SS_LIST(const Format *) formats;
    bool storyboard, clips;
    const char
        *webdataset; /* the tar that takes all videos' clips, or NULL; `settings.split.series` knows its content */

    int jobs;       /* 0 to choose */
    double timeout; /* seconds that a file may go without progress */
} BatchPlan;
