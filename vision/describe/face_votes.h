/* Decides on faces by a vote. Several frames of a shot are searched with two cascades, and each detection is kept as a
 * Sighting. Sightings at the same place vote for each other, since a chance pattern seldom passes more than one search.
 */
#pragma once

#include "vision/describe/faces.h"

/* A cluster of windows that passed a cascade. */
typedef struct {
    Box box;
    int windows;
    int64_t frame;
} Sighting;

typedef SS_LIST(Sighting) Sightings;

/* Whether two boxes are of about one size, at about one place. */
bool ss_is_same_face(Box a, Box b);

/* Replaces `faces` with those faces of one frame that have enough votes, largest first. `frames` is the number of
 * frames searched. Returns a weight by which frames can be ranked, or a negative number if memory ran out. */
double ss_voted_faces(const Sightings *sightings, int64_t frame, int frames, Boxes *faces);
