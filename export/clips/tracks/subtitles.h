/* A video's subtitles, read once and dealt out to its clips. Times are microseconds from frame 0. Functions that
 * return int give FFmpeg's status. */
#pragma once

#include "export/clips/file/muxer.h"

/* Starts zeroed. */
typedef struct {
    Input input;
    SS_LIST(struct SubtitleTrack) tracks;
    int64_t start, end; /* of the clip being written */
} Subtitles;

/* Reads the tracks that the container can hold. `source` is the open video. Close it also on failure. */
bool ss_subtitles_read(Subtitles *subtitles, Split *split, const Input *source, shotseg_error *error);

/* Adds their streams to a clip that runs from `start` to `end`. */
int ss_subtitles_start(Subtitles *subtitles, Muxer *muxer, int64_t start, int64_t end);

/* Writes the cues that begin before `until`, cut to the clip. */
int ss_subtitles_write(Subtitles *subtitles, Muxer *muxer, int64_t until);

/* Writes the rest of the clip's cues. If the video ends with this clip, warns of those that come later still. */
int ss_subtitles_finish(Subtitles *subtitles, Muxer *muxer, bool video_ends);

void ss_subtitles_close(Subtitles *subtitles);
