/* Tying a loaded result to the video file that it is used with. */
#pragma once

#include "base/progress.h"
#include "result/frame_log.h"

/* Unless the fingerprint shows that `place` (see ss_source_open) is the very file, its frames are counted into the
 * result's log, and the result takes its description and timestamps. Fails if the shots cannot be of this video.
 * `options` say how to open it. */
bool ss_result_bind(shotseg_result *result, const shotseg_video *place, const shotseg_options *options,
                    const Progress *watch, shotseg_error *error);

/* Times a result without a video at a steady rate. */
void ss_result_retime(shotseg_result *result, shotseg_ratio frame_rate);
