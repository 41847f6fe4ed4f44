/* A perceptual hash: the signs of a picture's 8 by 8 lowest frequencies, which encoding and scaling hardly change. */
#pragma once

#include "compute/picture.h"
#include "shotseg.h"

/* Of a reduced picture's luminance, without any black bars, and turned as the video says. */
uint64_t ss_picture_hash(const uint8_t *luma, int width, int height, const shotseg_video *video);
