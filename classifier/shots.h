/* Turns candidates into transitions and shots: joins the halves of a fade, applies the shortest shot, marks blanks. */
#pragma once

#include "classifier/candidates.h"
#include "core/result.h"

typedef struct {
    int64_t pts;
    shotseg_blank blank;
    bool dim; /* blank, or so nearly that it may lie within a fade */
} FrameNote;

/* Zeroed but for the first three members. Release `frames.items`. */
typedef struct {
    const shotseg_options *options;
    shotseg_result *result; /* gets the transitions and shots; its time base must be set */
    int64_t first_frame;    /* the video's number of the first frame analysed */
    SS_LIST(FrameNote) frames;
    Candidate open, held; /* may yet be joined to the next; may yet lose to the next. None if confidence is 0 */
} ShotList;

FrameNote ss_frame_note(int64_t pts, Luminance luminance);

/* Whether a frame lies in a blank too long for a fade, as far as `frames` tells. */
bool ss_in_long_blank(const ShotList *list, int64_t frame);

/* All are false if memory ran out. Candidates come in order and end within `frames`, which the caller appends to.
 * After ss_shots_settle, none starts before `settled`. */
bool ss_shots_add(ShotList *list, Candidate candidate);
bool ss_shots_settle(ShotList *list, int64_t settled);

/* The last of `frames` must then stand for the end of the video. */
bool ss_shots_finish(ShotList *list);
