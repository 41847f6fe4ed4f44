/* Which of a file's other tracks go into its clips, and reading them. */
#pragma once

#include "decode/source/other_tracks.h"
#include "export/clips/clips.h"

/* Whether a stream is of that type and of the video's programme, and the settings want it. */
bool ss_track_wanted(const Split *split, const Input *input, const AVStream *stream, enum AVMediaType type);

/* False, naming the file, if it was overwritten or its source failed while it was read. */
bool ss_read_intact(const Input *input, shotseg_error *error);
