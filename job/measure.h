/* Each frame's measures for a result that was saved without them. */
#pragma once

#include "job/context.h"

/* Reads the video of an attached result again, with the model and the options that made the result, unless it has its
 * scores. It fails if a user's model is gone, unless `any_model` says that the networks' scores will not be used. */
bool ss_measure(const shotseg_context *context, shotseg_result *result, bool any_model, shotseg_error *error);

/* The same, and then it scans the stretches that no detection has. Only clips need those. */
bool ss_measure_for_clips(const shotseg_context *context, shotseg_result *result, bool any_model, shotseg_error *error);

/* Refuses limits on the measures of clips, if the result has none. */
bool ss_check_limits_apply(const shotseg_context *context, const shotseg_result *result, shotseg_error *error);

/* The settings with which that reads the video. `texts` holds what they point to. */
bool ss_measuring_settings(const shotseg_context *context, const shotseg_result *result, bool any_model,
                           Settings *settings, GStringChunk *texts, shotseg_error *error);
