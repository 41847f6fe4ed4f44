/* The files that a batch keeps for one video: its result, the lists beside it, and a folder each for its storyboard and
 * its clips. A folder of results may hold very many videos, so each has its own list of files, among the records. */
#pragma once

#include "job/context.h"
#include "tools/batch/plan.h"
#include "tools/batch/record.h"

typedef struct {
    const BatchPlan *plan;
    const shotseg_context *context;
    const Record *record;
    char *result_path;
    char *parent, *base; /* the result's folder, and its name there without the suffix */
    char *list;
} VideoOutputs;

VideoOutputs ss_video_outputs(const BatchPlan *plan, const shotseg_context *context, const Record *record);
void ss_video_outputs_free(VideoOutputs *outputs);

/* Makes the list for a video that has files and no list, as after a run of 1.0 or 1.1. `result` is the saved one, or
 * NULL. */
bool ss_adopt_outputs(const VideoOutputs *outputs, const shotseg_result *result, shotseg_error *error);

/* Refuses, before a detection, a result's name that is the user's. */
bool ss_check_result_name(const VideoOutputs *outputs, shotseg_error *error);
bool ss_save_result(const VideoOutputs *outputs, const shotseg_result *result, shotseg_error *error);

/* Writes these formats beside the result. */
bool ss_save_lists(const VideoOutputs *outputs, shotseg_result *result, const Format *const *formats, size_t count,
                   shotseg_error *error);

/* Removes what was made from an earlier result. */
bool ss_remove_derived(const VideoOutputs *outputs, shotseg_error *error);

/* Removes what a worker that was killed has left. */
void ss_remove_unfinished(const char *folder, const char *name);

/* Whether the output with this suffix is there. A folder counts by its page or manifest, as it may hold only the user's
 * files. */
bool ss_has_output(const char *folder, const char *name, const char *suffix);
