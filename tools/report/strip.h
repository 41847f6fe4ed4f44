/* The stills that a report shows for each video. They come from the video's storyboard if it has one. Otherwise the
 * report reads the video and draws a strip: one picture with several frames side by side. */
#pragma once

#include "result/result.h"

#include <jansson.h>

typedef struct {
    const char *folder;
    double seconds_left; /* for reading videos */
    int64_t put_off;     /* videos that there was no time for */
} Strips;

/* A few of the storyboard's stills, as a list: first the start that their file names share, and then the rest of each
 * name. NULL if there are none. */
json_t *ss_storyboard_stills(const Strips *strips, const char *name);

/* The URL of a picture of frames from all through the video, which is made once and kept. NULL if there is no time
 * left, or the video cannot be read now. */
json_t *ss_own_strip(Strips *strips, const char *name, const shotseg_result *result);

/* Whether trying to read it is worth the time. */
bool ss_may_be_readable(const shotseg_video *video);
