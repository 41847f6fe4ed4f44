/* Finds colour bars, black, snow, blue screens, slates, countdowns, credits and freezes, from the reduced pictures of
 * the detection's pass. tape_frame.c classifies single pictures. tape.c follows them over time, and records candidates
 * in a Tape. At the end, tape_segments.c decides which candidates become the result's segments. */
#pragma once

#include "result/result.h"
#include "vision/tape/tape_frame.h"

/* The longest interruption that is ignored, in seconds: a dropout, or the moment that a recorder needs to lock. */
static const double GLITCH = 0.3;

/* Consecutive frames that have the same TapeLook. */
typedef struct {
    shotseg_position start, end;
    TapeLook look;
} Stretch;

typedef SS_LIST(shotseg_segment) Segments;

/* A sudden change in the middle of the picture, as when a leader shows its next number. */
typedef struct {
    TapePicture picture;
    shotseg_position at, first; /* `first` began the series that this one continues */
    double period;
    int count;
} Tick;

enum { KEPT_TICKS = 8 };

/* Starts zeroed. */
typedef struct {
    int64_t frames;
    TapePicture before;
    SS_LIST(Stretch) stretches;

    /* Stills: runs of frames that do not change. */
    TapePicture held; /* the first frame of the current run */
    shotseg_position held_since;
    TapePicture last_still;
    Segments stills;

    /* Rolls: text that rises at a steady speed. */
    TapePicture sample;
    shotseg_position sampled_at, rolling_since;
    int rise;          /* in rows from one sample to the next */
    int rises, misses; /* samples that had that rise, and samples that did not */
    Segments rolls;

    /* Countdowns: series of evenly spaced ticks. */
    Tick ticks[KEPT_TICKS]; /* a ring */
    int64_t tick_count;
    double middle_change;
    bool counting; /* the last of `countdowns` may go on */
    Segments countdowns;
} Tape;

/* Both are false if memory ran out. Finishing fills the segments of a result that has its shots. */
bool ss_tape_add(Tape *tape, shotseg_position at, const TapePicture *picture);
bool ss_tape_finish(Tape *tape, shotseg_result *result);
void ss_tape_free(Tape *tape);

/* For ss_tape_finish: ends what is under way. */
bool ss_tape_end(Tape *tape, shotseg_position end);
