/* A video's subtitles, read once and dealt out to its clips. Functions that return int give FFmpeg's status. */
#pragma once

#include "decode/source/input.h"
#include "export/clips/file/muxer.h"

/* Starts zeroed. Times are pts of the result. */
typedef struct {
    Input input;
    SS_LIST(struct SubtitleTrack) tracks;
    AVRational tick;
    int64_t start, end; /* of the clip being written */
} Subtitles;

/* Warns of those that the container cannot hold. `source` is the open video. Close it also on failure. */
bool ss_subtitles_read(Subtitles *subtitles, Split *split, const Input *source, shotseg_error *error);

/* Adds their streams to a clip that runs from `start` to `end`. */
int ss_subtitles_start(Subtitles *subtitles, AVFormatContext *muxer, int64_t start, int64_t end);

/* Writes the cues that begin before `until`, cut to the clip. */
int ss_subtitles_write(Subtitles *subtitles, AVFormatContext *muxer, int64_t until);

void ss_subtitles_close(Subtitles *subtitles);
