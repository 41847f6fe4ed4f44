/* Searches a few pictures of one shot for faces, cheaply. A coarse search of the middle picture proposes places. Only
 * around those is every window tried, in all the pictures. What is seen there goes to the vote in face_votes.h. */
#pragma once

#include "decode/picture/display.h"
#include "vision/describe/face_votes.h"

typedef struct {
    Bitmap gray;
    int64_t frame;
} FacePicture;

/* Allocates a gray copy of an RGB picture, brightened for the search. */
bool ss_face_picture(const Bitmap *picture, int64_t frame, FacePicture *made, shotseg_error *error);

typedef struct {
    Runner *runner;
    const HaarCascade *frontal, *profile; /* the second may be NULL */
} FaceSearch;

/* Adds what the cascades see. The pictures are in order, and of one size. */
bool ss_sight_faces(const FaceSearch *search, const FacePicture *pictures, int count, Sightings *sightings,
                    shotseg_error *error);
