/* An editor's clock: whole frames at a steady rate, labelled with SMPTE timecode. */
#pragma once

#include "base/clock_time.h"
#include "shotseg.h"

#include <stdio.h>

typedef struct {
    shotseg_ratio rate, time_base;
    int labels;     /* in a second: the rate, rounded */
    int dropped;    /* labels skipped in nine minutes out of ten; 0 unless drop-frame */
    int64_t origin; /* the count that the video's first frame bears */
    bool stated;    /* by the video or the user, and not just counted from 0 */
} EditClock;

/* HH:MM:SS:FF or HHMMSSFF, with ; before the frames for drop-frame. */
bool ss_is_timecode(const char *text);

/* A number that rises with a timecode through the day, at any rate. -1 unless the text is a timecode with three colons
 * or semicolons, which cannot be taken for a number or for a time in seconds. */
long ss_timecode_order(const char *text);

/* Starts at `timecode`, or if that is NULL at the video's own, or at 0. Fails if `timecode` cannot be at this rate. */
bool ss_edit_clock(EditClock *clock, const shotseg_video *video, const char *timecode, shotseg_error *error);

/* The count at a position. It comes from the timestamp, so that lost frames and a varying rate shift nothing. */
int64_t ss_clock_count(const EditClock *clock, shotseg_position position);

/* The count that a timecode stands for, whichever separators it has. One that is well before the clock's origin is
 * taken to be after midnight. Fails if no frame can have it at this rate. */
bool ss_count_at_timecode(const EditClock *clock, const char *timecode, int64_t *count, shotseg_error *error);

ClockTime ss_timecode(const EditClock *clock, int64_t count);

static inline ClockTime ss_timecode_at(const EditClock *clock, shotseg_position position) {
    return ss_timecode(clock, ss_clock_count(clock, position));
}

/* How many counts there are from midnight to midnight. */
int64_t ss_clock_day(const EditClock *clock);

/* Makes it count at another rate, from the same time of day. */
void ss_clock_change_rate(EditClock *clock, shotseg_ratio rate);

/* A shot's timecodes in and out as CSV cells, each after a comma; empty unless the clock is stated. */
void ss_write_timecode_cells(FILE *stream, const EditClock *clock, const shotseg_shot *shot);

/* The first whole millisecond of ss_player_time() at which the frame is shown. Rounding down would show the one before.
 */
int64_t ss_first_millisecond(const shotseg_video *video, shotseg_position position);
