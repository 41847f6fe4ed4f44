/* What the shards of one output hold. The output is one tar, or a numbered series of them: set-000000.tar and on.
 *
 * An update reads only what has changed since the last. A batch keeps its series, so that adding a video takes no
 * longer as the shards fill. */
#pragma once

#include "shotseg.h"

#include <glib.h>
#include <sys/stat.h>

#define SAMPLE_FORMAT "shotseg-sample/1"
enum { TAR_BLOCK = 512 };

typedef struct {
    char *name; /* of the clip */
    char *source, *fingerprint;
    int64_t start, end; /* of its two members, in bytes */
} ShardSample;

typedef struct {
    char *path;
    int number;
    GPtrArray *samples;
    GHashTable *names, *sources; /* sets of the samples' */
    int64_t end;                 /* of the last member */
    struct statx file;           /* when it was read; zeroed if it was not */
} ShardContents;

typedef struct ShardSeries {
    char *path; /* as the user named the output */
    bool numbered;
    GPtrArray *shards; /* the ShardContents of those that exist, by rising number */
} ShardSeries;

/* Reads the shards that exist. NULL on failure, as when one is not shotseg's. */
ShardSeries *ss_series_open(const char *path, bool numbered, shotseg_error *error);
void ss_series_close(ShardSeries *series);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(ShardSeries, ss_series_close)

/* Catches up with what other writers have done. */
bool ss_series_update(ShardSeries *series, shotseg_error *error);

/* Whether a shard has samples of the video at that path. */
bool ss_series_has_source(const ShardSeries *series, const char *source);

/* The number that a file of this name has in the series, if it lies in its folder; -1 if it is none of its shards. */
int ss_shard_number(const ShardSeries *series, const char *name);

/* The path of the shard that would follow those that exist. For g_free(). */
char *ss_series_next_path(const ShardSeries *series);
