/* Filling a frame log with the times of a file, without a detection. */
#pragma once

#include "base/progress.h"
#include "decode/frame_reader.h"
#include "result/frame_log.h"

/* Fills an empty log with the times of the file that `video` describes, and sets that description's frames, duration,
 * first_pts and variable_rate. If the container lists just the `expected` number of frames, none is decoded. */
bool ss_log_times(FrameLog *log, shotseg_video *video, int64_t expected, const Progress *watch, shotseg_error *error);

/* The same for the video of a result, which must cover its shots. */
bool ss_log_result_times(FrameLog *log, const shotseg_result *result, const Progress *watch, shotseg_error *error);

/* Makes a logged frame of the video the reader's current one. */
bool ss_go_to_frame(Reader *reader, const FrameLog *log, const shotseg_video *video, int64_t frame,
                    shotseg_error *error);
