/* Faces as several frames and two cascades agree on them. A chance pattern seldom convinces more than one. */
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

/* Replaces the list's items with the faces of one frame that have enough votes from so many `frames`, the largest
 * first. Returns how much they weigh together, or a negative number if memory ran out. */
double ss_voted_faces(const Sightings *sightings, int64_t frame, int frames, Boxes *faces);
