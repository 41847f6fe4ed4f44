/* The clips of all a batch's videos in one WebDataset shard. Each video's own folder of clips then holds just its
 * manifest. */
#pragma once

#include "job/context.h"
#include "tools/batch/plan.h"
#include "tools/batch/record.h"

/* Adds a video's clips to the plan's shard, in place of any earlier ones, and then writes its manifest to `folder`. */
bool ss_make_shared_clips(const BatchPlan *plan, shotseg_context *context, const Record *record,
                          const shotseg_result *result, const char *folder, shotseg_error *error);

/* Whether the shard had the clips that a video's manifest lists when the batch began. It may have been replaced. */
bool ss_has_shared_clips(const BatchPlan *plan, const Record *record);
