/* Turns boundaries into the result's transitions and shots. It keeps to the range and to the shortest shot that the
 * options ask for, and notes each shot's content, the frames that are blank, and the near misses. A boundary that would
 * make a shot too short becomes a near miss. */
#pragma once

#include "classifier/near_miss_search.h"

/* Start it zeroed but for the first three members, and release `near_misses`. */
typedef struct {
    const shotseg_options *options;
    shotseg_result *result;
    const Track *track;
    int64_t from, to; /* the frames that the shots tile; `to` is 0 until it is known */
    Boundary held;    /* in frames; it may yet lose to a surer one close behind. None if its confidence is 0 */
    NearMissSearch near_misses;
} ShotList;

/* All are false if memory ran out. Boundaries come in order. */
bool ss_shots_add(ShotList *list, Boundary boundary);

/* Says that no further boundary has its meeting before step `settled`. */
bool ss_shots_settle(ShotList *list, int64_t settled);

/* Needs `to`, and a track that has ended. */
bool ss_shots_finish(ShotList *list);
