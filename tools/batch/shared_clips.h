/* The clips of all a batch's videos in WebDataset shards. Each video's own folder of clips then holds just its
 * manifest. */
#pragma once

#include "job/context.h"
#include "tools/batch/plan.h"
#include "tools/batch/record.h"

/* Adds a video's clips to the plan's shards, in place of any earlier ones, and then writes its manifest to `folder`. */
bool ss_make_shared_clips(const BatchPlan *plan, shotseg_context *context, const Record *record, shotseg_result *result,
                          const char *folder, shotseg_error *error);

/* Whether the batch writes clips to that file, now or later. */
bool ss_is_own_shard(const BatchPlan *plan, const char *path);

/* Whether the shards have the clips that a video's manifest lists. One may have been deleted or replaced. */
bool ss_has_shared_clips(const BatchPlan *plan, const Record *record);
