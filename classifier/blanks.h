/* Finds the blanks of a video, which are stretches of black or white, from the shades of its steps. */
#pragma once

#include "classifier/track.h"

/* The end is exclusive. */
typedef struct {
    int64_t start, end;
} StepRange;

typedef struct {
    int64_t start, end; /* both are the number of steps if there is no blank */
    StepRange bottom;   /* the steps around its flattest one that have the same shade */
    bool is_long;       /* too long for a fade; the ends are then only as far as it has been followed */
    bool faint;         /* it is dim, but never quite blank */
} Blank;

/* The first blank from step `from` on. A short run of dim steps counts as one, since many fades never get quite to
 * black. A long run is a dark scene, and within that only the steps that are truly blank count. */
Blank ss_next_blank(const Track *track, int64_t from);

/* Follows a long blank that reaches at least to `end`, and returns how far it reaches now. */
int64_t ss_follow_blank(const Track *track, int64_t end);

/* Whether steps last longer than the blank of a fade may. */
bool ss_outlasts_fade(const Track *track, StepRange steps);

bool ss_in_long_blank(const Track *track, int64_t step);
