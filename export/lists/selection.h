/* The shots that go into an output: those that --select names, less the segments that --leave-out names.
 *
 * A list of shots is written as "3,22,40-45". An item is a shot's number, counted from 1, or a time: "90s", "1:30.5" or
 * a source timecode such as "10:00:05:12". A time stands for the shot that is on screen then. A range of numbers
 * includes both ends, and a range of times takes every shot with a frame from its start up to its end. "40-" runs to
 * the end of the video, and "starred" stands for the shots that a person has starred. */
#pragma once

#include "result/leave_out.h"

/* What an output is made of. Unless told, chapters follow a result's scenes, and all else its shots. */
typedef enum { BY_DEFAULT, BY_SHOT, BY_SCENE } OutputUnit;

/* Each member may be zero. */
typedef struct {
    const char *shots;     /* a list as above; NULL for all */
    const char *leave_out; /* types of segments, as ss_leave_out() takes them */
    const char *timecode;  /* of the first frame, in place of the video's own */
    OutputUnit by;         /* ss_select() leaves this to its caller; the list then counts scenes */
} Selection;

/* Refuses a list that would fit no video. */
bool ss_check_shot_list(const char *list, shotseg_error *error);

/* Sets the flag of each shot that a list names. `chosen` has one for each of the result's shots. Fails if the list
 * names a shot or a time that the result lacks. `timecode` is as in Selection. */
bool ss_read_shot_list(const shotseg_result *result, const char *list, const char *timecode, bool *chosen,
                       shotseg_error *error);

/* Fills a view as ss_leave_out() does, in which the shots that are not selected are omitted too. */
bool ss_select(shotseg_result *view, const shotseg_result *result, Selection selection, shotseg_error *error);
