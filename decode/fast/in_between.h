/* Pictures for the frames that --fast leaves out between two decoded ones.
 *
 * The two reduced pictures are matched block by block. If motion explains how they differ, nothing but motion has
 * happened between them, and the pictures in between are made by moving the blocks part of the way. Merely repeating a
 * picture would end in a jump that looks like a cut, and merely mixing the two would look like a dissolve. */
#pragma once

#include "compute/picture.h"

enum { MATCHED_BLOCK = 8, MOST_MATCHED_BLOCKS = 16 * 9 };

typedef struct {
    const uint8_t *from, *to; /* in host memory */
    PictureSize size;
    struct {
        int8_t x, y;
    } moves[MOST_MATCHED_BLOCKS]; /* of each block, from one picture to the other */
    double unexplained;           /* the difference that motion leaves, as a share of the pictures' contrast */
} PictureMatch;

/* Whether pictures of this size can be matched. Those of the paper's profile are too large. */
bool ss_can_match(PictureSize size);

void ss_match_pictures(PictureMatch *match, const uint8_t *from, const uint8_t *to, PictureSize size);

/* The picture `step` frames after the first of two that are `steps` apart. */
void ss_picture_between(const PictureMatch *match, int step, int steps, uint8_t *picture);

/* The cheap way, for pictures that are only a few frames apart. `share` of the way goes from 0 to 1. */
void ss_mix_pictures(const uint8_t *from, const uint8_t *to, size_t bytes, double share, uint8_t *restrict picture);
