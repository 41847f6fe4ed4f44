/* Opening a user's file with FFmpeg, such that its content can open nothing else. */
#pragma once

#include "shotseg.h"

#include <libavformat/avformat.h>

typedef struct {
    AVFormatContext *format;
    AVStream *stream;        /* the chosen video stream; the others' packets are still delivered */
    shotseg_video video;     /* all but frames, duration, first_pts and variable_rate; strings live with the input */
    int64_t expected_frames; /* an estimate; 0 if unknown */
    bool still;              /* a single image */
    bool piped;
    bool retimed; /* `video.frame_rate` replaces the file's timestamps */
    char *path;
    char fingerprint[33];
} Input;

/* Reads `stream`, `sequence` and `frame_rate` from the options, which may be NULL. Closes itself on failure. */
bool ss_input_open(Input *input, const char *path, const shotseg_options *options, shotseg_error *error);
void ss_input_close(Input *input);
