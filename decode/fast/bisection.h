/* Which frames of a stretch must be decoded, and which can be made from their neighbours (in_between.h).
 *
 * The stretch is halved, and each half again unless little changes in it, or no more than in the other half. So a cut
 * is followed down to its frame, while motion is not. */
#pragma once

#include "compute/picture.h"

enum { LONGEST_BISECTION = 16 }; /* frames from one end of a stretch to the other */

typedef struct {
    PictureSize size;
    /* Both return NULL to give up. The first may be asked for a frame again. */
    const uint8_t *(*decode)(void *user, int frame);
    uint8_t *(*make_room)(void *user, int frame); /* for a picture that is made */
    /* Whether the frames between two must be looked at even if those are alike. It may be NULL. */
    bool (*may_hide_something)(void *user, int first, int last);
    void *user;
} Bisection;

/* Has every frame from `first` to `last` either decoded or made. False if it was given up. */
bool ss_bisect(const Bisection *bisection, int first, int last);
