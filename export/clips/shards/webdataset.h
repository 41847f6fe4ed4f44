/* Clips as WebDataset shards: plain tars in which each clip is a sample of two members, KEY.json and KEY.mp4.
 *
 * Several videos can share a shard, and all clips of one video lie in the same. A new video's samples are appended in
 * place, under a lock. Only replacing a video's samples makes a new copy of their shard. */
#pragma once

#include "export/clips/clips.h"
#include "export/clips/shards/series.h"

/* Refuses, before any long work, shards that cannot take the video. `video` may be NULL. `split` has the planned clips,
 * or is NULL. */
bool ss_check_webdataset(const ShardSeries *series, const shotseg_video *video, const SplitSettings *settings,
                         const Split *split, shotseg_error *error);

/* Adds the staged clips, each with its entry of the manifest. All appear, or none. The manifest gains the member
 * `shard`, with the name of the file that took them. */
bool ss_add_to_webdataset(ShardSeries *series, const Split *split, json_t *manifest, shotseg_error *error);
