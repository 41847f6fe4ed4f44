/* The stills that a report shows of a video. */
#pragma once

#include "result/result.h"

#include <jansson.h>

typedef struct {
    const char *folder;
    double seconds_left; /* for reading videos */
    int64_t put_off;     /* videos that there was no time for */
} Strips;

/* Some of its storyboard's, as a list of URLs' parts: what their file names share, and then the end of each. NULL if
 * there are none. */
json_t *ss_storyboard_stills(const Strips *strips, const char *name);

/* The URL of a picture of frames from all through the video, which is made once and kept. NULL if there is no time
 * left, or the video cannot be read now. */
json_t *ss_own_strip(Strips *strips, const char *name, const shotseg_result *result);
