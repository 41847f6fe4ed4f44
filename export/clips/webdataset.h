/* Clips as a WebDataset shard: a plain tar in which each clip is a sample of two members, KEY.json and KEY.mp4.
 *
 * Several videos can share a shard. A new video's samples are appended in place, under a lock, so that its cost does
 * not grow with the shard. Only replacing a video's samples makes a new copy of the file. */
#pragma once

#include "export/clips/clips.h"

/* Refuses, before any long work, a shard that cannot take the video. `split` has the planned clips, or is NULL. */
bool ss_check_webdataset(const char *path, const shotseg_video *video, const SplitSettings *settings,
                         const Split *split, shotseg_error *error);

/* Adds the staged clips, each with its entry of the manifest. All appear, or none. */
bool ss_add_to_webdataset(const char *path, const Split *split, const json_t *manifest, shotseg_error *error);

/* The set of the paths of the videos that have samples in a shard, which need not exist. NULL on failure. */
GHashTable *ss_webdataset_sources(const char *path, shotseg_error *error);
