/* The one place where a frame gets its number and its time.
 *
 * Every way of reading a video places each frame here, once, in display order. A frame's number is how many were placed
 * before it. Its time starts at 0 and only rises, whatever the container holds: missing timestamps are counted on from
 * the last one, and a clock that jumps is joined up.
 *
 * A frame that was not decoded, before a range or under --fast, is placed all the same, by its packet's stamp.
 * packet_audit.h says for which packets that gives the numbers of a full decode. */
#pragma once

#include "shotseg.h"

/* What is known of a frame besides its pixels. Unknown times are SHOTSEG_NO_PTS. */
typedef struct {
    int64_t pts, dts;
    int64_t duration; /* 0 if unknown */
    int64_t packet;   /* the number of the packet that held it */
    bool keyframe;
    bool damaged; /* it is flawed, or data just before it was lost */
} Stamp;

/* For qsort: by pts. */
int ss_stamps_by_time(const void *a, const void *b);

typedef struct {
    shotseg_ratio time_base;
    double nominal_duration; /* of a frame, in ticks */
    bool ignores_durations;  /* those of the stamps are not the frames' */
    bool restarts;           /* the container's clock may jump, as in joined broadcast captures */

    int64_t stated_frames, stated_length; /* by an index that times every frame, or 0 */

    int64_t frames;                      /* placed so far */
    int64_t first_pts;                   /* the container's timestamp of frame 0 */
    int64_t offset;                      /* from the container's timestamps to ours */
    int64_t last, last_duration;         /* of the last frame, in our ticks */
    int64_t anchor, frames_since_anchor; /* the last frame that had a time; counting from it avoids drift */
    int64_t last_pts, last_dts;          /* as the container gave them */
    int64_t pts_faults, dts_faults;      /* how often each failed to rise */
    int64_t last_pts_fault;              /* the number of the frame at which pts last did */
    bool variable_rate;
    bool resumed; /* just now, by ss_timeline_resume */
} Timeline;

Timeline ss_timeline(shotseg_ratio time_base, shotseg_ratio frame_rate, bool restarts);

/* Where the next frame stands. */
shotseg_position ss_timeline_place(Timeline *timeline, const Stamp *stamp);

/* Where the last frame ends. */
shotseg_position ss_timeline_end(const Timeline *timeline);

/* For a reader that has jumped to a frame whose number a result gives. `frames` counts that frame too, and `pts` is its
 * timestamp. Both timestamps are the container's. */
void ss_timeline_resume(Timeline *timeline, int64_t frames, int64_t first_pts, int64_t pts);
