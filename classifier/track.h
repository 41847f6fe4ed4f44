/* What the classifier remembers of the whole video.
 *
 * The networks see a video as a series of steps. At the usual rates a step is one frame, and at high rates it is
 * several. Scores, candidates and the grammar count in steps, and the track turns those back into frames and times.
 * Steps and frames both count from the first one that is analysed. */
#pragma once

#include "classifier/shades.h"
#include "result/result.h"

/* How far a picture's content lies from its left, top, right and bottom edge, as stored. */
enum { MARGIN_UNITS = 10000 }; /* in the picture's width or height */
typedef struct {
    uint16_t sides[4];
} Margins;

/* Start it zeroed but for the first two members. */
typedef struct {
    shotseg_ratio time_base;
    int64_t first_frame;      /* the video's own number of frame 0 */
    SS_LIST(int64_t) pts;     /* of each frame and, once the track has ended, of the end of the last */
    SS_LIST(int32_t) starts;  /* the first frame of each step */
    SS_LIST(Shade) shades;    /* of each step */
    SS_LIST(Margins) margins; /* of each step */
    bool ended;
} Track;

/* These three are false if memory ran out. A step comes after its first frame. */
bool ss_track_add_frame(Track *track, int64_t pts);
bool ss_track_add_step(Track *track, int64_t first_frame, Shade shade, Margins margins);
bool ss_track_end(Track *track, int64_t pts);

void ss_track_free(Track *track);

static inline int64_t ss_step_count(const Track *track) {
    return (int64_t)track->starts.count;
}

/* For the step after the last, this is the end of the video, or the last step's start until the end has come. */
int64_t ss_step_start(const Track *track, int64_t step);

/* The step that holds a frame. */
int64_t ss_step_at(const Track *track, int64_t frame);

shotseg_position ss_track_position(const Track *track, int64_t frame);

/* From the start of step `from` to the start of step `to`. */
double ss_step_seconds(const Track *track, int64_t from, int64_t to);
