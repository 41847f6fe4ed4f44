/* Tests on one reduced picture, or on two, from which tape.c finds bars, snow, stills, credits and countdowns. */
#pragma once

#include "compute/features.h"

#include <stdbool.h>

/* The default profile's reduced picture. */
typedef struct {
    uint8_t luma[2 * THUMB_HEIGHT][2 * THUMB_WIDTH];
    uint8_t u[COARSE_HEIGHT][COARSE_WIDTH], v[COARSE_HEIGHT][COARSE_WIDTH];
} TapePicture;

enum { TAPE_WIDTH = 2 * THUMB_WIDTH, TAPE_HEIGHT = 2 * THUMB_HEIGHT };

typedef enum { LOOK_PICTURE, LOOK_BARS, LOOK_BLACK, LOOK_SNOW, LOOK_BLUE, LOOK_TEXT } TapeLook;

TapeLook ss_tape_look(const TapePicture *picture, const TapePicture *before);

/* Whether it is nearly all of one hue. */
bool ss_tape_plain(const TapePicture *picture);

/* Whether nothing but noise has changed. */
bool ss_tape_same(const TapePicture *a, const TapePicture *b);

/* By how many rows lines of text have moved up; 0 if there are none, or they have not. */
int ss_tape_rise(const TapePicture *earlier, const TapePicture *later);

/* Mean differences of luma, flicker aside: in the middle, where a leader has its number, and either side of that. */
double ss_tape_middle_change(const TapePicture *a, const TapePicture *b);
double ss_tape_surround_change(const TapePicture *a, const TapePicture *b);
