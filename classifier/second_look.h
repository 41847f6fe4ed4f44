/* A second look at the pictures themselves, for what the networks' sums cannot show.
 *
 * The sums compare small blocks, so the networks can take one picture for two when all of it changes at once: a camera
 * goes into night mode, stage lights rise, a tape rolls. And two slides that differ in a few words hardly differ in the
 * sums at all. This keeps the latest steps' thumbnails, and answers both questions from them. */
#pragma once

#include "classifier/candidates.h"
#include "classifier/track.h"
#include "compute/features.h"

/* A picture's luminance at the size of a thumbnail. */
typedef struct {
    uint8_t luma[THUMB_HEIGHT][THUMB_WIDTH];
} HalfPicture;

/* Enough for the networks' delay and a long dissolve. */
enum { KEPT_PICTURES = 384 };

/* Starts zeroed. Without pictures, both questions are answered with no. */
typedef struct {
    int64_t count;
    HalfPicture pictures[KEPT_PICTURES]; /* a ring, by step */
    uint16_t changed[KEPT_PICTURES];     /* pixels that differ from the step before */
} SecondLook;

/* `new_view` says that the picture shows another part of the frame than the one before did. */
void ss_second_look_add(SecondLook *look, const HalfPicture *picture, bool new_view);

/* Whether both sides of a candidate are one picture, in another light or in another place. */
bool ss_shows_one_picture(const SecondLook *look, const Candidate *candidate);

/* Whether a step replaces the text of a still slide. */
bool ss_turns_page(const SecondLook *look, const Track *track, int64_t step);
