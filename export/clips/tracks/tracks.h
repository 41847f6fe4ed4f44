/* Which of a file's other tracks go into its clips, and reading them. */
#pragma once

#include "decode/source/input.h"
#include "export/clips/clips.h"

/* Whether a stream belongs to the same programme as the video. Only broadcasts have several. */
bool ss_in_programme(const Input *input, const AVStream *stream);

/* Whether a stream is of that type and of the video's programme, and the settings want it. */
bool ss_track_wanted(const Split *split, const Input *input, const AVStream *stream, enum AVMediaType type);

/* Its number among the file's streams of its type, from 0. */
int ss_track_number(const Input *input, const AVStream *stream);

/* Opens the result's video once more, to read its other tracks at their own pace. Closes itself on failure. */
bool ss_open_tracks(Input *input, const shotseg_video *video, shotseg_error *error);

/* False, naming the file, if it was overwritten or its source failed while it was read. */
bool ss_read_intact(const Input *input, shotseg_error *error);
