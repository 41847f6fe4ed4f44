/* What is read from a reduced picture, or made of it, before a backend measures it. All of it is integer arithmetic. */
#pragma once

#include "classifier/second_look.h"
#include "classifier/steps/content.h"

/* Replaces `half` with a picture's luminance at half size. Returns the sum of the differences from what it held. */
uint32_t ss_halve(const SmallPicture *picture, HalfPicture *half);

Luminance ss_picture_luminance(const SmallPicture *picture);

/* The shade of an area. It overlooks a logo in a corner, and a timecode or a line of text along the bottom. `whole` is
 * the picture's luminance. */
Shade ss_area_shade(const SmallPicture *picture, Luminance whole, Area area);

/* Enlarges an area to a whole picture. */
void ss_enlarge(const SmallPicture *picture, Area area, SmallPicture *enlarged);
