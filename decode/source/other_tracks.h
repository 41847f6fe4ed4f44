/* The sound and subtitles that lie in a file beside its video. */
#pragma once

#include "decode/source/input.h"

/* Whether a stream belongs to the same programme as the video. Only broadcasts have several. */
bool ss_in_programme(const Input *input, const AVStream *stream);

/* Its number among the file's streams of its type, from 0. */
int ss_track_number(const Input *input, const AVStream *stream);

/* Opens the result's video once more, to read its other tracks at their own pace. Closes itself on failure. */
bool ss_open_tracks(Input *input, const shotseg_video *video, shotseg_error *error);
