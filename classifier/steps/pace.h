/* Chooses the frames that the networks see, so that they step through a video at 24 to 47 pictures a second however
 * high its rate is. Below that, every frame is a step.
 *
 * At a high rate every nth frame is taken, by its number in the video, so a range takes the same frames as a whole run.
 * A step then begins at the frame that changed most since the last one taken. That puts a cut on its exact frame, and a
 * repeated picture on its first showing. */
#pragma once

#include "shotseg.h"

enum { PACE_WINDOW = 8 }; /* frames over which the rate is measured, since containers round their times */

typedef struct {
    shotseg_position position;
    uint32_t change; /* the sum of its thumbnail's differences from the frame before */
    shotseg_blank blank;
} PacedFrame;

/* Starts zeroed. */
typedef struct {
    int64_t count;
    double times[PACE_WINDOW]; /* a ring */
    shotseg_blank last_blank;
    bool skipping;      /* frames have been skipped since the last step, */
    PacedFrame busiest; /* and this one of them changed most */
} Pace;

typedef struct {
    bool taken;
    int64_t first_frame; /* of the step, if the frame is taken */
    int stride;          /* frames to a step at the present rate */
} PaceVerdict;

/* Judges the next frame, which is shown for so many seconds. Give the last frame an infinite duration. */
PaceVerdict ss_pace(Pace *pace, const PacedFrame *frame, double duration);

/* How many frames make a step at an even rate. */
int ss_stride(double frames_per_second);
