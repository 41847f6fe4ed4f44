/* Finds what a tape holds besides its programme, from the reduced pictures of the one decoding pass. */
#pragma once

#include "result/result.h"
#include "vision/tape/tape_frame.h"

/* In seconds: a dropout, or the moment that a recorder needs to lock. */
static const double GLITCH = 0.3;

/* Frames that look alike. */
typedef struct {
    shotseg_position start, end;
    Look look;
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

    TapePicture held; /* the first of the frames that are the same */
    shotseg_position held_since;
    TapePicture last_still;
    Segments stills;

    TapePicture sample;
    shotseg_position sampled_at, rolling_since;
    int rise, rises, misses;
    Segments rolls;

    Tick ticks[KEPT_TICKS];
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
