/* Decides on faces by a vote. Several frames of a shot are searched with two cascades, and each detection is kept as a
 * Sighting. Sightings at the same place vote for each other, since a chance pattern seldom passes more than one search.
 */
#pragma once

#include "decode/picture/display.h"
#include "vision/describe/faces.h"

/* A cluster of windows that passed a cascade. */
typedef struct {
    Box box;
    int windows;
    int64_t frame;
} Sighting;

typedef SS_LIST(Sighting) Sightings;

/* Adds what the cascades see in an RGB picture. `profile` may be NULL. */
bool ss_sight_faces(Runner *runner, const HaarCascade *frontal, const HaarCascade *profile, const Bitmap *picture,
                    int64_t frame, Sightings *sightings, shotseg_error *error);

/* Replaces `faces` with those faces of one frame that have enough votes, largest first. `frames` is the number of
 * frames searched so far. Returns a weight by which frames can be ranked, or a negative number if memory ran out. */
double ss_voted_faces(const Sightings *sightings, int64_t frame, int frames, Boxes *faces);
